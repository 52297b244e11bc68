package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/mcp"
)

// Settings declares the tools for the site's own settings.
func Settings(b *Builder) {
	read(b, mcp.Spec{
		Name: "settings_get", Title: "Get Site Settings", Scopes: scope(access.SettingsRead), Role: access.Editor, Routes: route("GET", "/settings"),
		Description: "Read the site's title, logo, social links and SEO defaults.",
	}, settings.Get)
	write(b, mcp.Spec{
		Name: "settings_update", Title: "Update Site Settings", Idempotent: true, Scopes: scope(access.SettingsManage), Role: access.Admin, Routes: route("POST", "/settings"),
		Description: "Change site settings; what you leave out stays, also inside social and seo. null removes an image.",
	}, settings.Update)
}
