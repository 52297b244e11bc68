package publishing

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema/value"
)

// pageIndex binds each page's name to its tree. A tree does not say whose it
// is, so without the index one signed page could pass for another.
type pageIndex struct {
	Sequence int          `json:"sequence"`
	Pages    []indexEntry `json:"pages"`
}

type indexEntry struct {
	Name   string `json:"name"`
	File   string `json:"file"`
	Digest string `json:"digest"`
}

// index is a pageIndex as a commit changes it.
type index struct {
	was   pageIndex
	pages map[string]indexEntry
}

func newIndex(was pageIndex) *index {
	i := &index{was: was, pages: make(map[string]indexEntry, len(was.Pages))}
	for _, entry := range was.Pages {
		i.pages[entry.Name] = entry
	}
	return i
}

// readIndex gives the index with errRevoked too.
func (t *Trust) readIndex(state *history.State) (found pageIndex, _ error) {
	e, err := t.verify(state, indexPath, indexType)
	if err == nil || errors.Is(err, errRevoked) {
		if err := json.Unmarshal(e.Payload, &found); err != nil {
			return found, err
		}
	}
	return found, err
}

// claimedIndex returns what the index says, unverified.
func claimedIndex(state *history.State) (claimed pageIndex) {
	if r := state.Latest(indexPath); r.Exists() {
		item, _ := ReadItem(state, r)
		_ = json.Unmarshal(item.Payload, &claimed) // a damaged index lists nothing
	}
	return claimed
}

// IndexIsStale reports whether the index lists a page whose tree is gone, as
// after a change that deleted one.
func IndexIsStale(state *history.State) bool {
	return slices.ContainsFunc(claimedIndex(state).Pages, func(e indexEntry) bool { return !state.Latest(TreePath(e.Name)).Exists() })
}

// PinsOf returns the distinct publications that a tree's nodes name.
func PinsOf(tree jsontext.Value) (pins []Pin, _ error) {
	var root value.Object
	if err := json.Unmarshal(tree, &root); err != nil {
		return nil, err
	}
	seen := map[Pin]bool{}
	var visit func(node value.Object)
	visit = func(node value.Object) {
		if pin := (Pin{node.String("uid"), node.String("publicationId")}); !seen[pin] {
			seen[pin], pins = true, append(pins, pin)
		}
		values := node.Object("data")
		for _, m := range values {
			items, _ := m.Value.([]any)
			for _, item := range items {
				if child, isNode := item.(value.Object); isNode {
					visit(child)
				}
			}
		}
	}
	visit(root)
	return pins, nil
}

// pinning is what one built tree holds in use.
type pinning struct {
	page string // "" if only the index knows
	pins []Pin
}

func parsePinning(state *history.State, r *history.Revision) *pinning {
	item, _ := ReadItem(state, r)
	pins, _ := PinsOf(item.Payload) // a tree that cannot be read is served to no purpose, and pins nothing
	return &pinning{item.Page, pins}
}

// PagesPinning names the pages whose built trees, signed or waiting, use a component.
func PagesPinning(s *snapshot.Snapshot, uid string) (pages []string) {
	var names map[string]string
	for _, folder := range []string{TreesDir, PendingTreesDir} {
		for file, tree := range snapshot.Parsed(s, folder, parsePinning) {
			if !slices.ContainsFunc(tree.pins, func(p Pin) bool { return p.UID == uid }) {
				continue
			}
			if names == nil {
				names = map[string]string{}
				for _, entry := range claimedIndex(s.State).Pages {
					names[entry.File] = entry.Name
				}
			}
			pages = append(pages, cmp.Or(tree.page, names[path.Base(file)], path.Base(file)))
		}
	}
	return sorted.Distinct(pages)
}
