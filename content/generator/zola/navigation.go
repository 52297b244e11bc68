package zola

import (
	"github.com/galley-cms/galley/content/generator"
)

var _ generator.Navigator = (*model)(nil)

func (*model) Navigation() []generator.Navigation { return navigation }

// Zola has no menus of its own. Themes keep them under extra, and pass them to get_url.
var navigation = []generator.Navigation{
	{
		Files: "{zola,config}.toml", Keys: []string{"extra.*menu*", "extra.*nav*", "languages.*.extra.*menu*", "languages.*.extra.*nav*"},
		Links: map[string]generator.Naming{
			"url": generator.ByFile | generator.ByURL, "path": generator.ByFile | generator.ByURL,
			"link": generator.ByFile | generator.ByURL, "href": generator.ByFile | generator.ByURL,
		},
	},
	generator.MenusInData("data"),
}
