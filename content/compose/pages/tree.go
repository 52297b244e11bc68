package pages

import (
	"strconv"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/schema/value"
)

// The limits of a page. A level of nodes is three of YAML, of which the codec reads two hundred.
const (
	maxDepth = 64
	maxNodes = 10000
)

// node is a stored node with its place in a tree.
type node struct {
	stored stored
	uid    string
	// component is nil if it has been deleted.
	component *components.Component
	parent    *node
	// slot and index are its place in the parent's file.
	slot     *components.Attribute
	index    int
	depth    int
	children []*node
}

// tree is a page as the components' present attributes read it.
type tree struct {
	name    string
	catalog *components.Catalog
	// nodes are depth first, from the root.
	nodes []*node
	byUID map[string]*node
	// derived is set if a node has no uid of its own in the file.
	derived bool
}

func newTree(name string, root stored, catalog *components.Catalog) *tree {
	t := &tree{name: name, catalog: catalog, byUID: map[string]*node{}}
	t.add(&node{stored: root, depth: 1})
	return t
}

func (t *tree) add(n *node) {
	n.uid = n.stored.uid()
	if n.uid == "" || t.byUID[n.uid] != nil { // written or copied by hand
		n.uid, t.derived = components.DeriveUID("page", t.name), true
		if n.parent != nil {
			n.uid = components.DeriveUID(n.parent.uid, n.slot.UID, strconv.Itoa(n.index))
		}
		for t.byUID[n.uid] != nil {
			n.uid = components.DeriveUID(n.uid)
		}
	}
	t.nodes, t.byUID[n.uid] = append(t.nodes, n), n
	n.component = resolve(t.catalog, n.stored.reference())
	for _, a := range n.attributes() {
		if a.Type != components.Slot {
			continue
		}
		for i, item := range n.stored.items(a) {
			if isNode(item) {
				child := &node{stored: stored(item.(value.Object)), parent: n, slot: a, index: i, depth: n.depth + 1}
				n.children = append(n.children, child)
				t.add(child)
			}
		}
	}
}

func (t *tree) need(uid string) (*node, error) {
	if n := t.byUID[uid]; n != nil {
		return n, nil
	}
	return nil, fault.New(fault.NoSuchNode, "%.100s. get_page gives the uids of the page's nodes.", uid)
}

// reread returns the tree of another root.
func (t *tree) reread(root stored) *tree { return newTree(t.name, root, t.catalog) }

// settled returns the tree with every uid written down. A derived one depends
// on the node's place, so this comes before any change of structure.
func (t *tree) settled() *tree {
	if !t.derived {
		return t
	}
	return t.reread(t.nodes[0].withUIDs())
}

func (n *node) withUIDs() stored {
	s := stored(value.Object(n.stored).With("uid", n.uid))
	for _, child := range n.children {
		s = s.withItem(child.slot, child.index, child.withUIDs())
	}
	return s
}

func (n *node) attributes() []*components.Attribute {
	if n.component == nil {
		return nil
	}
	return n.component.Attributes
}

// attribute returns nil if the node has none with that uid.
func (n *node) attribute(uid string) *components.Attribute {
	for _, a := range n.attributes() {
		if a.UID == uid {
			return a
		}
	}
	return nil
}

// identity returns the name and uid of the node's component, as far as they are known.
func (n *node) identity() (name, uid string) {
	if n.component == nil {
		return splitReference(n.stored.reference())
	}
	return n.component.Name, n.component.UID
}

func (n *node) in(slot *components.Attribute) (children []*node) {
	for _, child := range n.children {
		if child.slot == slot {
			children = append(children, child)
		}
	}
	return children
}

// height counts the levels from n down.
func (n *node) height() (levels int) {
	for _, child := range n.children {
		levels = max(levels, child.height())
	}
	return levels + 1
}

// becomes returns the root of the tree in which n is stored as next.
func (n *node) becomes(next stored) stored {
	if n.parent == nil {
		return next
	}
	return n.parent.becomes(n.parent.stored.withItem(n.slot, n.index, next))
}
