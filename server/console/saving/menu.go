package saving

import (
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
)

// menuRow is an item of a menu in its form.
type menuRow struct {
	Label string `json:"label"`
	// Link is a [lookup.MenuLink].
	Link     string    `json:"link,omitzero"`
	Title    string    `json:"title,omitzero"`
	Target   string    `json:"target,omitzero"`
	Class    string    `json:"class,omitzero"`
	Children []menuRow `json:"children"`
}

type menuRows struct {
	Items []menuRow `json:"items"`
}

func readMenu(v *core.View, target value.Object) (State, error) {
	in, err := recast[menus.Target](target)
	if err != nil {
		return State{}, err
	}
	file, err := menus.File(v.Snapshot, in)
	if err != nil {
		return State{}, err
	}
	describe := func(key, text string) string {
		if key == "link" {
			text, _ = lookup.MenuLinkLabel(v, file, text)
		}
		return text
	}
	values, err := recast[value.Object](menuRows{rowsOf(v, file, file.Items)})
	return State{Values: values, describe: describe}, err
}

func rowsOf(v *core.View, file *menufile.File, items []menufile.Item) (rows []menuRow) {
	for _, item := range items {
		link := lookup.MenuLink(item)
		if _, isThere := lookup.MenuLinkLabel(v, file, link); !isThere && !v.SeesDrafts() {
			link = "" // it may be a draft's path
		}
		rows = append(rows, menuRow{item.Label, link, item.Title, item.Target, item.Class, rowsOf(v, file, item.Children)})
	}
	return rows
}

func itemsOf(rows []menuRow) (items []menufile.Item) {
	for _, row := range rows {
		item := lookup.MenuItem(row.Link)
		item.Label, item.Title, item.Target, item.Class = row.Label, row.Title, row.Target, row.Class
		item.Children = itemsOf(row.Children)
		items = append(items, item)
	}
	return items
}

// menuArguments are for the check of rights alone: the tool has no way to keep an item whose target is gone.
func menuArguments(u update) value.Object {
	return u.withTarget(value.Object{{Key: "items", Value: []any{}}})
}

func writeMenu(tx *core.Tx, _ []byte, u update) error {
	if _, isEdited := u.changes.Get("items"); !isEdited {
		return nil
	}
	target, err := recast[menus.Target](u.target)
	if err != nil {
		return err
	}
	rows, err := recast[menuRows](u.changes)
	if err != nil {
		return err
	}
	return menus.Replace(tx, target, itemsOf(rows.Items))
}
