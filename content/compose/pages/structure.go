package pages

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema/value"
)

// Place is a position in a slot; without one, the end.
type Place struct {
	Parent   string `json:"parent"`
	Slot     string `json:"slot"`
	Position *int   `json:"position,omitzero" min:"0"`
}

func accepts(slot *components.Attribute, name, uid string) bool {
	return len(slot.Accepts) == 0 || slices.Contains(slot.Accepts, name) || slices.Contains(slot.Accepts, uid)
}

// attach returns the root of the tree with child, which is not in it, at a place.
func (t *tree) attach(child *node, at Place) (stored, error) {
	parent, err := t.need(at.Parent)
	if err != nil {
		return nil, err
	}
	slot := parent.attribute(at.Slot)
	if slot == nil || slot.Type != components.Slot {
		return nil, fault.New(fault.NotASlot, "%.100s. Give the uid of one of the parent's attributes of type components.", at.Slot)
	}
	siblings := parent.in(slot)
	if name, uid := child.identity(); !accepts(slot, name, uid) {
		return nil, fault.New(fault.NotAccepted, "%s. The slot takes only %s.", name, strings.Join(slot.Accepts, ", "))
	}
	if most, limited := slot.Limit("maxItems"); limited && float64(len(siblings)) >= most {
		return nil, fault.New(fault.SlotFull, "%s. It holds at most %v; remove a node first.", slot.UID, most)
	}
	if parent.depth+child.height() > maxDepth || len(t.nodes) >= maxNodes {
		return nil, fault.New(fault.PageTooLarge, "A page has at most %d levels and %d nodes. Split it.", maxDepth, maxNodes)
	}
	items := slices.Clone(parent.stored.items(slot))
	index := len(items)
	if at.Position != nil && *at.Position < len(siblings) {
		index = siblings[*at.Position].index
	}
	return parent.becomes(parent.stored.with(slot, slices.Insert(items, index, any(value.Object(child.stored))))), nil
}

// detach returns a node, and the root of the tree without it. An emptied slot
// stays as [], into which another change's node can be merged.
func (t *tree) detach(uid string) (*node, stored, error) {
	n, err := t.need(uid)
	if err != nil {
		return nil, nil, err
	}
	if n.parent == nil {
		return nil, nil, fault.New(fault.InvalidMove, "%s is the root, which stays. To replace it, delete the page and create it again.", uid)
	}
	items := slices.Delete(slices.Clone(n.parent.stored.items(n.slot)), n.index, n.index+1)
	return n, n.parent.becomes(n.parent.stored.with(n.slot, items)), nil
}

// AddInput is a new node.
type AddInput struct {
	Target    `json:",embed"`
	Component string `json:"component"`
	Place     `json:",embed"`
}

// Added is the result of Add.
type Added struct {
	Node    string `json:"node"`
	Version string `json:"version"`
}

// Add puts a new node into a slot.
func (p *Pages) Add(tx *core.Tx, in AddInput) (core.Reply[Added], error) {
	pg, err := p.edit(tx, in.Target)
	if err != nil {
		return nil, err
	}
	c, err := usable(tx.Snapshot, in.Component)
	if err != nil {
		return nil, err
	}
	child := &node{stored: newNode(c), component: c}
	root, err := pg.tree(tx.Snapshot).settled().attach(child, in.Place)
	if err != nil {
		return nil, err
	}
	_, err = p.save(tx, pg, "Add "+c.Name+" to page "+pg.name, asRoot(root))
	return func(v *core.View) (Added, error) { return Added{child.stored.uid(), v.VersionOf(pg.file)}, nil }, err
}

// NodeRef names a node.
type NodeRef struct {
	Target `json:",embed"`
	Node   string `json:"node"`
}

// MoveInput gives a node's new place. Its position counts without the node.
type MoveInput struct {
	NodeRef `json:",embed"`
	Place   `json:",embed"`
}

// Move puts a node, with all below it, into a slot.
func (p *Pages) Move(tx *core.Tx, in MoveInput) (core.Reply[core.Versioned], error) {
	pg, err := p.edit(tx, in.Target)
	if err != nil {
		return nil, err
	}
	t := pg.tree(tx.Snapshot).settled()
	n, root, err := t.detach(in.Node)
	if err != nil {
		return nil, err
	}
	for above := t.byUID[in.Parent]; above != nil; above = above.parent {
		if above == n {
			return nil, fault.New(fault.InvalidMove, "%s cannot move into or below itself. Choose a parent outside it.", n.uid)
		}
	}
	root, err = t.reread(root).attach(n, in.Place)
	if err != nil {
		return nil, err
	}
	if value.Equal(value.Object(root), value.Object(t.nodes[0].stored)) {
		return core.NewVersion(pg.file), nil
	}
	name, _ := n.identity()
	subject := "Move " + name + " in page " + pg.name
	if n.parent.uid == in.Parent && n.slot.UID == in.Slot {
		return p.save(tx, pg, subject, asRoot(root))
	}
	next, err := pg.document.ApplyToTree(value.Object{asRoot(t.nodes[0].stored)}) // so that the node has its uid in the file
	if err == nil {
		next, err = next.ApplyMove(value.Object{asRoot(root)}, "uid", n.uid)
	}
	if err != nil {
		return nil, core.Explain(pg.file, err)
	}
	return p.put(tx, pg, subject, next)
}

// Remove takes a node, with all below it, out of its page.
func (p *Pages) Remove(tx *core.Tx, in NodeRef) (core.Reply[core.Versioned], error) {
	pg, err := p.edit(tx, in.Target)
	if err != nil {
		return nil, err
	}
	n, root, err := pg.tree(tx.Snapshot).settled().detach(in.Node)
	if err != nil {
		return nil, err
	}
	name, _ := n.identity()
	return p.save(tx, pg, "Remove "+name+" from page "+pg.name, asRoot(root))
}
