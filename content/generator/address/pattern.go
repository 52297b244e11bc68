package address

import (
	"cmp"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/schema"
)

// Pattern returns the URL pattern in force for a collection, or "".
func Pattern(site *config.Config, c *schema.Collection) string {
	return cmp.Or(c.URLPattern, usualPattern(site, c))
}
