package plugins

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/client/transport"
	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

// relay gives a plugin its tools.
func (r *Registry) relay(p *plugin) {
	for _, o := range p.Offers {
		p.tools = append(p.tools, mcp.Relay(o.Tool, func(_ context.Context, caller *access.Caller, arguments []byte) (jsontext.Value, error) {
			result, err := r.call(p, o, caller, arguments)
			details := map[string]string{"plugin": p.Registration.ID, "tool": o.Tool.Name, "route": o.Route}
			if caller.TokenID != "" {
				details["token"] = caller.TokenID
			}
			r.record(audit.Event{Actor: caller.Name, Action: "plugin.call", Target: o.Tool.Name, Details: details}, err)
			return result, err
		}))
	}
}

// admit returns a fault unless the caller may call the tool.
func (p *plugin) admit(caller *access.Caller, o offer) error {
	// A token's admin scope does not reach plugins, but the local owner has no token.
	if isOwner := caller.TokenID == "" && caller.HasScope(access.AdminScope); !isOwner {
		if err := caller.RequireScope(p.Registration.scope()); err != nil {
			return err
		}
	}
	if err := caller.RequireRole(p.Registration.roleFor(o.Route), "call "+o.Tool.Name); err != nil {
		return err
	}
	for _, permission := range p.Registration.Permissions {
		if err := caller.Require(permission, ""); err != nil {
			return err
		}
	}
	if !o.Tool.ReadOnly && !caller.Direct {
		return fault.New(fault.InsufficientPermissions,
			"Your writes are reviewed, and what %s does cannot be held for review. Ask someone who writes directly to call it.", o.Tool.Name)
	}
	return nil
}

// call sends the plugin the tool's name and arguments, and nothing about the
// caller. It sees the call through even if they leave, so that the audit log has its outcome.
func (r *Registry) call(p *plugin, o offer, caller *access.Caller, arguments jsontext.Value) (jsontext.Value, error) {
	if err := p.admit(caller, o); err != nil {
		return nil, err
	}
	if err := r.site.RequireUnfenced(); err != nil && !o.Tool.ReadOnly {
		return nil, err
	}
	if text := string(bytes.TrimSpace(arguments)); text == "" || text == "null" {
		arguments = jsontext.Value("{}")
	}
	if !arguments.IsValid() || arguments.Kind() != '{' {
		return nil, fault.New(fault.InvalidJSON, "The arguments must be one JSON object.")
	}
	reply, err := p.runner.request("tools/call", mcpgo.CallToolParams{Name: o.Route, RawArguments: []byte(arguments)})
	if err != nil {
		return nil, r.explain(p, o, err)
	}
	return p.result(o, reply)
}

// explain keeps the cause for the log: it may hold addresses and what the plugin printed.
func (r *Registry) explain(p *plugin, o offer, err error) error {
	id := p.Registration.ID
	if refused, isRefusal := errors.AsType[refusal](err); isRefusal {
		return p.failure(o, string(refused))
	} else if errors.Is(err, errBusy) {
		return fault.New(fault.Busy, "The plugin %s is already running %d calls. Try again shortly.", id, maxCalls)
	}
	r.site.Log.Warn("a plugin failed", "plugin", id, "tool", o.Route, "error", p.Registration.redact(err.Error()))
	advice := "Try again; if that fails too, the server's log has the cause."
	if !o.Tool.ReadOnly {
		advice = "The call may have taken effect: check before you repeat it. The server's log has the cause."
	}
	switch {
	case errors.Is(err, transport.ErrMessageTooLarge):
		return fault.New(fault.InvalidPluginOutput, "The reply of %s is over %d KiB. Ask it for less.", o.Tool.Name, maxReplyBytes>>10)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.PluginTimeout, "The plugin %s did not answer in time, and is restarted for the next call. %s", id, advice)
	default:
		return fault.New(fault.PluginUnavailable, "The plugin %s stopped or could not be reached. %s", id, advice)
	}
}

func (p *plugin) failure(o offer, message string) error {
	return fault.New(fault.PluginError, "%s failed: %.2000s", o.Tool.Name, p.Registration.redact(message))
}

// result is the object that a tool with an output schema gave, or else {"content": blocks}.
func (p *plugin) result(o offer, reply []byte) (jsontext.Value, error) {
	var result mcpgo.CallToolResult
	if err := result.UnmarshalJSON(reply); err != nil {
		return nil, fault.New(fault.InvalidPluginOutput, "The reply of %s is not an MCP tool result. Tell the plugin's author.", o.Tool.Name)
	}
	var texts []string
	for _, block := range result.Content {
		if text, isText := mcpgo.AsTextContent(block); isText {
			texts = append(texts, text.Text)
		}
	}
	text, structured := strings.Join(texts, "\n"), jsontext.Value(result.RawStructuredContent)
	switch {
	case result.IsError:
		return nil, p.failure(o, text)
	case o.Tool.Family == mcp.Plugin:
		if len(result.Content) == 0 {
			result.Content = []mcpgo.Content{mcpgo.NewTextContent(string(structured))}
		}
		return mcpgo.CallToolResult{Content: result.Content}.MarshalJSON()
	case len(structured) == 0:
		structured = jsontext.Value(text)
	}
	if !structured.IsValid() || structured.Kind() != '{' {
		return nil, fault.New(fault.InvalidPluginOutput, "%s has an output schema, but its result is not a JSON object. Tell the plugin's author.", o.Tool.Name)
	}
	return structured, nil
}
