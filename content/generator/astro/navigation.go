package astro

import (
	"github.com/galley-cms/galley/content/generator"
)

var _ generator.Navigator = (*model)(nil)

func (*model) Navigation() []generator.Navigation { return navigation }

// sidebarLinks are those of Starlight.
var sidebarLinks = map[string]generator.Naming{
	generator.ListItem: generator.BySlug, "slug": generator.BySlug, "link": generator.BySlug, "directory": generator.ByFolder,
}

var navigation = []generator.Navigation{
	{Files: "astro.config.*", Keys: []string{"integrations.sidebar"}, Links: sidebarLinks, Folder: "docs/", Complete: true},
	{Files: "{,src/,src/config/}{astro.sidebar,sidebar}.*", Keys: []string{""}, Links: sidebarLinks, Folder: "docs/", Complete: true},
	{
		Files: "astro.config.*", Keys: []string{"default.redirects", "config.redirects"}, Redirects: true,
		Links: map[string]generator.Naming{generator.AnyKey: generator.ByRootedURL},
	},
	generator.MenusInData("src/data"),
}
