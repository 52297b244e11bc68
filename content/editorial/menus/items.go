package menus

import (
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
)

const (
	maxItems = 1000
	maxDepth = 10
)

// ItemInput is a link as a caller gives it.
type ItemInput struct {
	Label               string `json:"label"`
	Type                string `json:"type" enum:"custom,page,post,taxonomy,collection"`
	CustomURL           string `json:"customUrl,omitzero"`
	ReferenceCollection string `json:"referenceCollection,omitzero"`
	ReferenceID         string `json:"referenceId,omitzero" doc:"Id or slug of an entry or term."`
	TitleAttr           string `json:"titleAttr,omitzero"`
	Target              string `json:"target,omitzero"`
	CSSClasses          string `json:"cssClasses,omitzero"`
	ParentIndex         *int   `json:"parentIndex,omitzero" min:"0" doc:"Of an earlier item."`
}

// SetItemsInput are the arguments of SetItems.
type SetItemsInput struct {
	Target `json:",embed"`
	Items  []ItemInput `json:"items"`
}

// ItemsSet is the result of SetItems.
type ItemsSet struct {
	Name      string `json:"name"`
	ItemCount int    `json:"itemCount"`
	Notice    string `json:"notice,omitzero" doc:"Set if nothing reads the menu's file."`
}

// SetItems replaces a menu's items. The lines of those that stay are left alone.
func SetItems(tx *core.Tx, in SetItemsInput) (core.Reply[ItemsSet], error) {
	f, err := in.only(&tx.View)
	if err != nil {
		return nil, err
	}
	if len(in.Items) > maxItems {
		return nil, fault.New(fault.Validation, "A menu has at most %d items. Split it.", maxItems)
	}
	l := links{&tx.View, f}
	items, depths := make([]menufile.Item, len(in.Items)), make([]int, len(in.Items))
	for i, given := range in.Items {
		if parent := given.ParentIndex; parent != nil {
			if *parent >= i {
				return nil, fault.New(fault.Validation, "items.%d.parentIndex must be that of an earlier item. Put each parent before its children.", i)
			}
			depths[i] = depths[*parent] + 1
			if depths[i] >= maxDepth {
				return nil, fault.New(fault.Validation, "items.%d is nested more than %d deep. Give it a higher parent.", i, maxDepth)
			}
		}
		items[i], err = l.store(given)
		if err != nil {
			return nil, fault.New(fault.Validation, "items.%d (%.60q) %v.", i, given.Label, err)
		}
	}
	tx.Describe(subject("Set the items of", f.Name, f.Locale))
	reply := func(v *core.View) (ItemsSet, error) { return ItemsSet{f.Name, len(items), noticeIfUnread(v, f)}, nil }
	return reply, f.Write(tx, menufile.Content{Label: f.Label, Items: nest(items, in.Items)})
}

// nest goes backwards, so that an item has all its children before it joins its parent.
func nest(items []menufile.Item, given []ItemInput) (top []menufile.Item) {
	for i := len(items) - 1; i >= 0; i-- {
		siblings := &top
		if parent := given[i].ParentIndex; parent != nil {
			siblings = &items[*parent].Children
		}
		slices.Reverse(items[i].Children)
		*siblings = append(*siblings, items[i])
	}
	slices.Reverse(top)
	return top
}
