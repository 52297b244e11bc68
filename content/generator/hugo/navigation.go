package hugo

import (
	"github.com/galley-cms/galley/content/generator"
)

var _ generator.Navigator = (*model)(nil)

func (*model) Navigation() []generator.Navigation { return navigation }

var menuLinks = map[string]generator.Naming{"url": generator.ByURL, "pageRef": generator.ByLogicalPath}

var navigation = []generator.Navigation{
	{
		Files: "{,config/*/}{hugo,config}.{toml,yaml,yml,json}", Links: menuLinks, Named: true,
		Keys: []string{"menu", "menus", "languages.*.menu", "languages.*.menus"},
	},
	{Files: "config/*/languages.*", Keys: []string{"*.menu", "*.menus"}, Links: menuLinks, Named: true},
	{Files: "config/*/{menu,menus}.*", Keys: []string{""}, Links: menuLinks, Named: true},
	generator.MenusInData("data"),
	{PageKeys: []string{"menus", "menu"}},
}
