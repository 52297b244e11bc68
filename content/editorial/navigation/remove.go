package navigation

import (
	"slices"

	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
)

// childKeys hold the items below an item.
var childKeys = []string{"items", "children", "links", "pages", "docs", "submenu", "subitems", "sublinks", "subfolderitems"}

func hasChildren(item *literal.Node) bool {
	return slices.ContainsFunc(childKeys, func(key string) bool {
		children := item.Member(key)
		return children != nil && (children.Kind == literal.Code || len(children.Items) > 0)
	})
}

// remove takes out the item of a link whose page has gone. An item with others below it only loses the link.
func (r *rewrite) remove(l *link) {
	item := l.node.Parent
	_, isLabelled := l.place.Links[generator.AnyKey]
	switch {
	case l.isKey, l.naming == generator.ByFolder && (l.node.Key == l.place.Base || item.Member("link") != nil):
		return // it only says where the items are shown, and goes with them
	case item.Kind == literal.List, isLabelled && l.node.Key != "destination", hasChildren(item):
		r.drop(l, l.node)
	case l.naming == generator.ByFolder && item.Parent != nil && item.Parent.Kind == literal.Map: // {label, autogenerate: {directory}}
		r.drop(l, item.Parent)
	case r.regions.IsTop(item) && item.Key == "":
		r.leave(l, "its page has left the site")
		return
	default:
		r.drop(l, item)
	}
	r.followed = append(r.followed, l)
}

// drop removes a node, and then each group that has nothing left to show, since generators refuse some of those.
func (r *rewrite) drop(l *link, n *literal.Node) {
	r.edits.Removed[n] = true
	group := n.Parent
	if group == nil || r.regions.IsTop(n) || r.regions.IsTop(group) {
		return
	}
	if group.Kind == literal.Map {
		if r.showsNothing(l.place, group) && !r.isMenu(l.place, group) {
			r.drop(l, group)
		}
		return
	}
	if slices.ContainsFunc(group.Items, r.stays) || r.isMenu(l.place, group) {
		return
	}
	holder := group.Parent
	isChildren := slices.Contains(childKeys, group.Key)
	switch {
	case isChildren && !r.showsNothing(l.place, holder): // its own link stays, with an empty list
	case isChildren && !r.regions.IsTop(holder) && !r.isMenu(l.place, holder):
		r.drop(l, holder)
	case !isChildren:
		r.drop(l, group)
	}
}

func (r *rewrite) stays(n *literal.Node) bool { return !r.edits.Removed[n] }

// isMenu reports whether a node is a whole menu, which settings and templates may ask for by its name.
func (r *rewrite) isMenu(place *generator.Navigation, n *literal.Node) bool {
	return place.Named && n.Parent != nil && n.Parent.Kind == literal.Map && r.regions.IsTop(n.Parent)
}

// showsNothing reports whether no link, and no code that may give one, is left in a node.
func (r *rewrite) showsNothing(place *generator.Navigation, n *literal.Node) bool {
	if !r.stays(n) {
		return true
	}
	naming := namingOf(place, n)
	isLink := naming != 0 && (naming != generator.ByFolder || n.Key != place.Base && n.Parent.Member("link") == nil)
	return n.Kind != literal.Code && !isLink &&
		!slices.ContainsFunc(n.Items, func(item *literal.Node) bool { return !r.showsNothing(place, item) })
}
