package jekyll

import (
	"github.com/galley-cms/galley/content/generator"
)

var _ generator.Navigator = (*model)(nil)

func (*model) Navigation() []generator.Navigation { return navigation }

var navigation = []generator.Navigation{
	{
		Files: "_config.{yml,yaml,toml}", Keys: []string{"header_pages", "minima.nav_pages"},
		Links: map[string]generator.Naming{generator.ListItem: generator.ByFile},
	},
	{Files: "_config.{yml,yaml,toml}", Keys: []string{"nav", "navigation", "menu"}, Links: generator.MenuLinks},
	generator.MenusInData("_data"),
}
