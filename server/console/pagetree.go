package console

import (
	"slices"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

// What a change did to a node.
const (
	added   = "added"
	removed = "removed"
	moved   = "moved"
	changed = "changed"
)

// treeNode is a node of a page with its children in place.
type treeNode struct {
	pages.Node
	Slots []treeSlot
	// Parent is nil for the root. Slot is the parent's attribute that holds the node.
	Parent   *treeNode
	Slot     string
	Position int
	IsLast   bool
	// IsChosen is set for the node that is being edited.
	IsChosen bool
	// Mark and Differences are set in a comparison.
	Mark        string
	Differences []difference
}

type treeSlot struct {
	pages.Value
	Nodes []*treeNode
}

// pageTree holds a page's nodes by uid.
type pageTree map[string]*treeNode

func treeOf(page pages.Info) pageTree {
	tree := pageTree{}
	for _, n := range page.Nodes {
		tree[n.UID] = &treeNode{Node: n}
	}
	for _, n := range tree {
		for _, v := range n.Values {
			if v.Type != components.Slot {
				continue
			}
			slot := treeSlot{Value: v}
			uids, _ := v.Value.Value.([]any)
			for i, uid := range uids {
				child := tree[uid.(string)]
				child.Parent, child.Slot, child.Position, child.IsLast = n, v.UID, i, i == len(uids)-1
				slot.Nodes = append(slot.Nodes, child)
			}
			n.Slots = append(n.Slots, slot)
		}
	}
	return tree
}

// Excerpt is the node's first text, to tell it from its like.
func (n *treeNode) Excerpt() string {
	for _, v := range n.Values {
		if text, _ := v.Value.Value.(string); text != "" {
			return text
		}
	}
	return ""
}

// comparePage returns a page as the change leaves it, with the nodes that it
// removes still in place. It returns nil if neither side has such a page.
func (p *proof) comparePage(view *core.View, name string) *treeNode {
	live := &core.View{Snapshot: view.Main, Main: view.Main, Site: view.Site, Caller: view.Caller}
	before, errBefore := p.pages.Get(live, pages.GetInput{Name: name})
	after, errAfter := p.pages.Get(view, pages.GetInput{Name: name})
	if name == "" || errBefore != nil && errAfter != nil {
		return nil
	}
	was, now := treeOf(before), treeOf(after)
	sides := sides{view.Main, view.Snapshot, p.Change.ID}
	for uid, n := range now {
		n.compare(was[uid], was, now, sides)
	}
	for _, old := range before.Nodes {
		if now[old.UID] == nil {
			was[old.UID].bury(was, now)
		}
	}
	if errAfter != nil {
		return was[before.Root]
	}
	return now[after.Root]
}

// compare marks how the node differs from old, which is nil for a new one.
func (n *treeNode) compare(old *treeNode, was, now pageTree, sides sides) {
	for _, v := range n.Values {
		var before any
		if old != nil {
			if i := slices.IndexFunc(old.Values, func(o pages.Value) bool { return o.UID == v.UID }); i >= 0 {
				before = old.Values[i].Value.Value
			}
		}
		if isBlank := v.Value.Value == "" || value.Equal(v.Value.Value, []any{}); v.Type != components.Slot && !value.Equal(before, v.Value.Value) && (old != nil || !isBlank) {
			n.Mark, n.Differences = changed, append(n.Differences, sides.difference(nil, v.Name, form.AsText(before), form.AsText(v.Value.Value)))
		}
	}
	if old == nil {
		n.Mark = added
	} else if n.placeAmong(was) != old.placeAmong(now) {
		n.Mark = moved
	}
}

type nodePlace struct {
	parent, slot string
	rank         int
}

// placeAmong counts only the siblings that the other tree has in the same slot,
// so that adding or removing one does not move the rest.
func (n *treeNode) placeAmong(other pageTree) nodePlace {
	if n.Parent == nil {
		return nodePlace{}
	}
	place := nodePlace{parent: n.Parent.UID, slot: n.Slot}
	for _, sibling := range n.Parent.slot(n.Slot).Nodes[:n.Position] {
		if twin := other[sibling.UID]; twin != nil && twin.Parent != nil && twin.Parent.UID == place.parent && twin.Slot == n.Slot {
			place.rank++
		}
	}
	return place
}

func (n *treeNode) slot(uid string) *treeSlot {
	if i := slices.IndexFunc(n.Slots, func(s treeSlot) bool { return s.UID == uid }); i >= 0 {
		return &n.Slots[i]
	}
	return nil
}

// bury marks a node as removed, and puts it where it was in the new tree.
func (n *treeNode) bury(was, now pageTree) {
	n.Mark = removed
	for i := range n.Slots {
		n.Slots[i].Nodes = slices.DeleteFunc(n.Slots[i].Nodes, func(child *treeNode) bool { return now[child.UID] != nil })
	}
	if n.Parent == nil || now[n.Parent.UID] == nil {
		return
	}
	slot := now[n.Parent.UID].slot(n.Slot)
	if slot == nil {
		return
	}
	at := len(slot.Nodes)
	for at > 0 && !n.followed(slot.Nodes[at-1].UID, was) {
		at--
	}
	slot.Nodes = slices.Insert(slot.Nodes, at, n)
}

// followed reports whether the node came after another in the same slot.
func (n *treeNode) followed(uid string, was pageTree) bool {
	other := was[uid]
	return other != nil && other.Parent == n.Parent && other.Slot == n.Slot && other.Position < n.Position
}
