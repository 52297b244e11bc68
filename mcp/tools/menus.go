package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/mcp"
)

const menuRoute = "/menus/{name}"

var menusManage = scope(access.MenusManage)

// Menus declares the tools for navigation menus.
func Menus(b *Builder) {
	read(b, mcp.Spec{
		Name: "menu_list", Title: "List Menus", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", "/menus"),
		Description: "List the site's menus and sidebars. One with a path is in that file: use file_read and file_edit.",
	}, menus.List)
	read(b, mcp.Spec{
		Name: "menu_get", Title: "Get Menu with Items", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", menuRoute),
		Description: "Read a menu's links in order.",
	}, menus.Get)
	read(b, mcp.Spec{
		Name: "menu_translations", Title: "List Menu Translations", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", "/menus/{id}/translations"),
		Description: "List a menu's locales.",
	}, menus.Translations)
	write(b, mcp.Spec{
		Name: "menu_create", Title: "Create Menu", Scopes: menusManage, Role: access.Editor, Routes: creates("/menus"),
		Description: "Create a menu; menu_set_items fills it.",
	}, menus.Create)
	write(b, mcp.Spec{
		Name: "menu_update", Title: "Update Menu", Idempotent: true, Scopes: menusManage, Role: access.Editor, Routes: route("PUT", menuRoute),
		Description: "Change a menu's label.",
	}, menus.Update)
	write(b, mcp.Spec{
		Name: "menu_delete", Title: "Delete Menu", Destructive: true, Scopes: menusManage, Role: access.Editor, Routes: route("DELETE", menuRoute),
		Description: "Delete a menu in one locale.",
	}, menus.Delete)
	write(b, mcp.Spec{
		Name: "menu_set_items", Title: "Set Menu Items", Destructive: true, Idempotent: true, Scopes: menusManage, Role: access.Editor, Routes: route("PUT", menuRoute+"/items"),
		Description: "Replace all of a menu's links, in order.",
	}, menus.SetItems)
}

// MenusREST returns the menu operations that have a REST route and no MCP tool.
func MenusREST(of *Builder) []*mcp.Tool {
	b := &Builder{site: of.site, steps: map[string]step{}}
	write(b, mcp.Spec{Name: "menu_translate", Scopes: menusManage, Role: access.Editor, Routes: creates(menuRoute + "/translations")}, menus.Translate)
	return b.tools
}
