package eleventy

import (
	"github.com/galley-cms/galley/content/generator"
)

var _ generator.Navigator = (*model)(nil)

func (*model) Navigation() []generator.Navigation { return navigation }

var navigation = []generator.Navigation{
	generator.MenusInData("**/_data"),
	{PageKeys: []string{"eleventyNavigation"}},
}
