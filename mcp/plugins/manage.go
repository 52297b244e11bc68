package plugins

import (
	"context"
	"errors"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

// The names of the local tools.
const (
	// AddTool takes a Registration and gives a Listed.
	AddTool = "plugin_add"
	// ListTool gives a list of Listed.
	ListTool = "plugin_list"
	// These take a Named and give a Listed.
	EnableTool, DisableTool, RemoveTool = "plugin_enable", "plugin_disable", "plugin_remove"
)

// Named picks a plugin.
type Named struct {
	ID string `json:"id"`
}

// Listed is a plugin without its secrets.
type Listed struct {
	ID      string `json:"id"`
	Enabled bool   `json:"enabled"`
	// Target is the program, or the URL's origin.
	Target      string              `json:"target"`
	Scope       access.Scope        `json:"scope"`
	Permissions []access.Permission `json:"permissions"`
	// Tools and Skipped are empty while the plugin is off.
	Tools   []ListedTool `json:"tools"`
	Skipped []Skipped    `json:"skipped"`
}

// ListedTool is a tool that a plugin offers.
type ListedTool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	ReadOnly    bool        `json:"readOnly"`
	Role        access.Role `json:"role"`
}

func (p *plugin) listed() Listed {
	r := p.Registration
	listed := Listed{ID: r.ID, Enabled: p.Enabled, Target: r.target(), Scope: r.scope(), Permissions: r.Permissions, Skipped: p.Skipped}
	for _, o := range p.Offers {
		listed.Tools = append(listed.Tools, ListedTool{o.Tool.Name, o.Tool.Description, o.Tool.ReadOnly, r.roleFor(o.Route)})
	}
	return listed
}

// LocalTools are for the command line and the console: a token must never choose what the server runs.
func (r *Registry) LocalTools() []*mcp.Tool {
	change := func(name, action string, apply func(*plugin) (*plugin, error)) *mcp.Tool {
		return mcp.Declare(mcp.Spec{Name: name, Role: access.Admin}, func(_ context.Context, caller *access.Caller, in Named) (Listed, error) {
			return r.change(caller, action, in.ID, func(p *plugin) (*plugin, error) {
				if p == nil {
					return nil, fault.New(fault.NotFound, "No plugin %.80q. galley plugin list shows what is there.", in.ID)
				}
				return apply(p)
			})
		})
	}
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: AddTool, Role: access.Admin}, r.add),
		mcp.Declare(mcp.Spec{Name: ListTool, Role: access.Admin, ReadOnly: true}, r.list),
		change(EnableTool, "plugin.enable", r.enabled),
		change(DisableTool, "plugin.disable", func(p *plugin) (*plugin, error) { return off(p.Registration), nil }),
		change(RemoveTool, "plugin.remove", func(*plugin) (*plugin, error) { return nil, nil }),
	}
}

// change replaces a plugin by what apply makes of it. On either side, nil is no plugin.
func (r *Registry) change(caller *access.Caller, action, id string, apply func(*plugin) (*plugin, error)) (Listed, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	previous := r.get(id)
	next, err := apply(previous)
	if err != nil {
		return Listed{}, err
	}
	err = r.replace(id, next)
	if next == nil {
		next = off(previous.Registration)
	}
	if err != nil {
		next.runner.stop()
		return Listed{}, err
	}
	r.record(audit.Event{Actor: caller.Name, Action: action, Target: id, Details: map[string]string{"target": next.Registration.target()}}, nil)
	return next.listed(), nil
}

// record audits what has already happened, so a failure to do so can only be logged.
// Of outcome it keeps the code: a plugin's message may quote anything.
func (r *Registry) record(event audit.Event, outcome error) {
	if known, isFault := errors.AsType[*fault.Error](outcome); isFault {
		event.Failure = string(known.Code)
	} else if outcome != nil {
		event.Failure = string(fault.Internal)
	}
	if err := r.audit.Append(event); err != nil {
		r.site.Log.Error("cannot write the audit log", "action", event.Action, "target", event.Target, "actor", event.Actor, "error", err)
	}
}

func off(registration Registration) *plugin {
	return &plugin{Registration: registration, runner: newRunner(registration)}
}

func (r *Registry) add(_ context.Context, caller *access.Caller, in Registration) (Listed, error) {
	return r.change(caller, "plugin.add", in.ID, func(taken *plugin) (*plugin, error) {
		if taken != nil {
			return nil, fault.New(fault.Conflict, "There is a plugin named %s. Remove it first, or choose another id.", in.ID)
		}
		return off(in), in.check(r.site.Dir().Work)
	})
}

func (r *Registry) list(context.Context, *access.Caller, struct{}) (list []Listed, _ error) {
	for _, p := range r.sorted() {
		list = append(list, p.listed())
	}
	return list, nil
}

// enabled starts a plugin afresh and takes down its tools.
func (r *Registry) enabled(p *plugin) (*plugin, error) {
	next := off(p.Registration)
	if err := next.discover(); err != nil {
		next.runner.stop()
		return nil, fault.New(fault.PluginUnavailable, "The plugin %s did not list its tools, so nothing was changed: %s", p.Registration.ID, p.Registration.redact(err.Error()))
	}
	next.Enabled = true
	r.relay(next)
	return next, nil
}
