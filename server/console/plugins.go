package console

import "github.com/galley-cms/galley/mcp/plugins"

func showPlugins(v *request) error {
	all, err := call[[]plugins.Listed](v.client, plugins.ListTool, none{})
	if err != nil {
		return err
	}
	return v.render("plugins", "Plugins", all)
}
