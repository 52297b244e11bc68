package plugins

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
)

// Registry is the plugins of one site. It is safe on any goroutine.
type Registry struct {
	site  *core.Site
	audit *audit.Log
	// changing is held while a plugin is replaced. Calls and listings never wait for it.
	changing sync.Mutex
	all      atomic.Pointer[map[string]*plugin]
}

// plugin is never changed once the registry holds it.
type plugin struct {
	Registration Registration `json:"registration"`
	Enabled      bool         `json:"enabled"`
	// Offers are the tools as they were when the plugin was enabled. So a listing
	// starts no process, and a plugin cannot reword a tool behind the admin's back.
	Offers  []offer   `json:"offers,omitzero"`
	Skipped []Skipped `json:"skipped,omitzero"`

	runner *runner
	// tools are the Offers, in their order.
	tools []*mcp.Tool
}

const fileName = "plugins.json"

// Open reads the plugins kept in the site's state directory. Each starts at its first call.
func Open(site *core.Site, log *audit.Log) (*Registry, error) {
	r, all := &Registry{site: site, audit: log}, map[string]*plugin{}
	if err := statefile.Load(site.State(), fileName, &all); err != nil {
		return nil, fmt.Errorf("read %s: %w; remove it and add the plugins again", site.State().Path(fileName), err)
	}
	for _, p := range all {
		p.runner = newRunner(p.Registration)
		r.relay(p)
	}
	r.all.Store(&all)
	return r, nil
}

// Close stops the plugins' processes.
func (r *Registry) Close() error {
	var stopping sync.WaitGroup
	for _, p := range r.sorted() {
		stopping.Go(p.runner.stop)
	}
	stopping.Wait()
	return nil
}

func (r *Registry) get(id string) *plugin { return (*r.all.Load())[id] }

func (r *Registry) sorted() []*plugin {
	return slices.SortedFunc(maps.Values(*r.all.Load()), func(a, b *plugin) int { return strings.Compare(a.Registration.ID, b.Registration.ID) })
}

// replace saves next, or nothing if that is nil, in the place of the plugin
// with the id, and stops that one. The caller holds changing.
func (r *Registry) replace(id string, next *plugin) error {
	all, previous := maps.Clone(*r.all.Load()), r.get(id)
	all[id] = next
	if next == nil {
		delete(all, id)
	}
	if err := statefile.Save(r.site.State(), fileName, all); err != nil {
		return err
	}
	r.all.Store(&all)
	if previous != nil {
		previous.runner.stop()
	}
	return nil
}

// Visible returns the tools of enabled plugins that the caller may call.
func (r *Registry) Visible(caller *access.Caller) (tools []*mcp.Tool) {
	for _, p := range r.sorted() {
		for i, o := range p.Offers {
			if p.admit(caller, o) == nil {
				tools = append(tools, p.tools[i])
			}
		}
	}
	return tools
}

// Find returns the tool of an enabled plugin by its full name, or nil.
func (r *Registry) Find(name string) *mcp.Tool {
	id, _, _ := strings.Cut(name, separator)
	if p := r.get(id); p != nil {
		if i := slices.IndexFunc(p.tools, func(t *mcp.Tool) bool { return t.Name == name }); i >= 0 {
			return p.tools[i]
		}
	}
	return nil
}
