package vitepress

import (
	"github.com/galley-cms/galley/content/generator"
)

var _ generator.Navigator = (*model)(nil)

func (*model) Navigation() []generator.Navigation { return navigation }

const scripts = ".vitepress/{config.*,config/**}"

var (
	barLinks     = map[string]generator.Naming{"link": generator.ByURL, "activeMatch": generator.ByFolder}
	sidebarLinks = map[string]generator.Naming{"link": generator.ByURL, "base": generator.ByFolder}
)

var navigation = []generator.Navigation{
	{Files: ".vitepress/{,config/}{nav,navbar}{,.*}.*", Keys: []string{""}, Links: barLinks},
	{
		Files: ".vitepress/{,config/}{sidebar,sidebars}{,.*}.*", Keys: []string{""}, Links: sidebarLinks,
		Base: "base", Named: true, FolderKeys: true, Complete: true,
	},
	{Files: scripts, Keys: []string{"themeConfig.nav"}, Links: barLinks},
	{Files: scripts, Keys: []string{"themeConfig.sidebar"}, Links: sidebarLinks, Base: "base", Named: true, FolderKeys: true, Complete: true},
}
