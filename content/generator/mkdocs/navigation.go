package mkdocs

import (
	"github.com/galley-cms/galley/content/generator"
)

var _ generator.Navigator = (*model)(nil)

func (*model) Navigation() []generator.Navigation { return navigation }

const settingsFiles = "mkdocs.{yml,yaml}"

const byFileOrURL = generator.ByFile | generator.ByRootedURL

var navigation = []generator.Navigation{
	{
		Files: settingsFiles, Keys: []string{"nav"}, Complete: true,
		Links: map[string]generator.Naming{generator.ListItem: byFileOrURL, generator.AnyKey: byFileOrURL},
	},
	{
		Files: settingsFiles, Keys: []string{"plugins.redirects.redirect_maps"}, Redirects: true,
		Links: map[string]generator.Naming{generator.AnyKey: generator.ByFile},
	},
}
