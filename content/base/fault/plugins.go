package fault

// Codes of plugins' tools.
const (
	// PluginError means that the plugin ran and reported a failure.
	PluginError         Code = "PLUGIN_ERROR"
	PluginTimeout       Code = "PLUGIN_TIMEOUT"
	PluginUnavailable   Code = "PLUGIN_UNAVAILABLE"
	InvalidPluginOutput Code = "INVALID_PLUGIN_OUTPUT"
)
