package pages

import (
	"slices"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// Summary is an item of List.
type Summary struct {
	Name         string    `json:"name"`
	LastModified core.Time `json:"lastModified"`
	Built        bool      `json:"built" doc:"It has a tree, which may be older than the page."`
}

// List returns the pages by name.
func (p *Pages) List(v *core.View, _ struct{}) (summaries []Summary, _ error) {
	for _, name := range p.Names(v.Snapshot) {
		summaries = append(summaries, Summary{name, core.TimeOf(p.fileOf(v.Snapshot, name).Commit.Time), len(builtFiles(v.State, name)) > 0})
	}
	return summaries, nil
}

// Names lists the pages of a snapshot.
func (p *Pages) Names(s *snapshot.Snapshot) (names []string) {
	for r := range s.State.Files(s.Config.Folders.Pages + "/") {
		if name := p.nameOf(s, r); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// GetInput names a page.
type GetInput struct {
	Name string `json:"name"`
}

// Info is a whole page.
type Info struct {
	Name       string `json:"name"`
	PreviewURL string `json:"previewURL"`
	Root       string `json:"root"`
	Nodes      []Node `json:"nodes"`
	Version    string `json:"version"`
}

// Node is one use of a component.
type Node struct {
	UID       string `json:"uid"`
	Component struct {
		UID  string `json:"uid"`
		Name string `json:"name"`
	} `json:"component"`
	Values []Value `json:"values"`
}

// Value is what a node holds for one attribute.
type Value struct {
	UID   string    `json:"uid"`
	Name  string    `json:"name"`
	Type  string    `json:"type"`
	Value value.Any `json:"value" doc:"For a slot, the uids of its nodes."`
}

// Get returns a page's nodes, depth first.
func (p *Pages) Get(v *core.View, in GetInput) (Info, error) {
	pg, err := p.open(v.Snapshot, in.Name)
	if err != nil {
		return Info{}, err
	}
	t := pg.tree(v.Snapshot)
	info := Info{pg.name, pg.previewURL(), t.nodes[0].uid, make([]Node, len(t.nodes)), v.VersionOf(pg.file)}
	for i, n := range t.nodes {
		info.Nodes[i] = n.show()
	}
	return info, nil
}

func (n *node) show() Node {
	shown := Node{UID: n.uid}
	shown.Component.Name, shown.Component.UID = n.identity()
	for _, a := range n.attributes() {
		held, _ := n.stored.get(a)
		if a.Type == components.Slot {
			uids := []any{}
			for _, child := range n.in(a) {
				uids = append(uids, child.uid)
			}
			held = uids
		}
		shown.Values = append(shown.Values, Value{a.UID, a.Title, a.Type, value.Any{Value: held}})
	}
	return shown
}
