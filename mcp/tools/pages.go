package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/compose/publishing"
)

// Components declares the tools of what pages are made of.
func Components(b *Builder, keys *publishing.Keyring) {
	const one = "/components/{uid}"
	read(b, genoa("list_components", "List Components", route("GET", "/components"),
		"List the components that pages are made of.", access.ComponentsRead), components.List)
	read(b, genoa("get_component", "Get Component", route("GET", one),
		"Read a component's attributes and version.", access.ComponentsRead), components.Get)
	write(b, genoa("create_component", "Create Component", creates("/components"),
		"Register a component. A prebuilt one's code is in your app.", access.ComponentsRegister), components.Create)
	write(b, genoa("update_component", "Update Component", route("PUT", one),
		"Replace the name and all attributes; a new one has no uid. schema has title, required and JSON Schema limits.", access.ComponentsModify), components.Update)
	read(b, genoa("get_component_source", "Get Component Source", route("GET", one+"/source"),
		"Read a dynamic component's TypeScript: the function's head (signature) and body.", access.ComponentsCode), components.GetSource)
	write(b, genoa("save_component_source", "Save Component Source", route("PUT", one+"/source"),
		"Save the function's body, which returns a DOM node. version is that of get_component_source.", access.ComponentsCode), components.SaveSource)
	writePrepared(b, genoa("publish_component", "Publish Component", creates(one+"/publications"),
		"Check, compile and sign a component, so that pages can use it. Built pages keep the old one until built again.", access.ComponentsCode),
		components.CompileWith(keys), components.Publish)
	writePrepared(b, destructive(genoa("delete_component", "Delete Component", route("DELETE", one),
		"Delete a component that no built page uses.", access.ComponentsRegister)), components.FindPins, components.Delete)
}

// Pages declares the tools of component trees.
func Pages(b *Builder, p *pages.Pages) {
	const (
		one, node                = "/pages/{page}", "/pages/{page}/nodes/{node}"
		look, content, structure = access.PagesRead, access.PagesContentEdit, access.PagesStructureEdit
	)
	read(b, genoa("list_pages", "List Pages", route("GET", "/pages"),
		"List the pages made of components.", look), p.List)
	read(b, genoa("get_page", "Get Page", route("GET", "/pages/{name}"),
		"Read a page's nodes, with the uids and version that edits take.", look), p.Get)
	write(b, genoa("create_page", "Create Page", creates("/pages"),
		"Create a page whose root is a published component (uid).", look, structure), p.Create)
	write(b, genoa("add_node", "Add Node", creates(one+"/nodes"),
		"Add a published component to a slot (attribute uid) of a node.", look, structure), p.Add)
	write(b, genoa("set_values", "Set Values", route("PATCH", node),
		"Set a node's values, by attribute uid.", look, content), p.SetValues)
	write(b, genoa("move_node", "Move Node", route("POST", node+"/move"),
		"Move a node into a slot; without position, to its end.", look, structure), p.Move)
	write(b, destructive(genoa("remove_node", "Remove Node", route("DELETE", node),
		"Remove a node and all below it.", look, structure)), p.Remove)
	write(b, genoa("set_preview_url", "Set Preview URL", route("PUT", one+"/preview-url"),
		"Set the URL that links to the page get.", look, content), p.SetPreviewURL)
	writePrepared(b, genoa("build_page", "Build Page", route("POST", one+"/build"),
		"Publish a page as a signed tree.", look, content, access.PagesPublish), p.PrepareBuild, p.Build)
	writePrepared(b, destructive(genoa("delete_page", "Delete Page", route("DELETE", one),
		"Delete a page and its built tree.", access.PagesDelete)), p.PrepareDelete, p.Delete)
}
