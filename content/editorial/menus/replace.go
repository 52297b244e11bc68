package menus

import (
	"fmt"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
)

// File returns a menu as it is kept; without a locale, in the default one if it has that.
func File(s *snapshot.Snapshot, in Target) (*menufile.File, error) {
	found, err := in.all(s)
	if err != nil {
		return nil, err
	}
	return found[0], found[0].Problem.Fault()
}

// Replace is SetItems for items as the file holds them. One whose target is gone may stay, as it may in the file.
func Replace(tx *core.Tx, in Target, items []menufile.Item) error {
	f, err := in.only(&tx.View)
	if err != nil {
		return err
	}
	if count(items) > maxItems {
		return fault.New(fault.Validation, "A menu has at most %d items. Split it.", maxItems)
	}
	if err := checkTree("items", items, 0); err != nil {
		return err
	}
	tx.Describe(subject("Set the items of", f.Name, f.Locale))
	return f.Write(tx, menufile.Content{Label: f.Label, Items: items})
}

func checkTree(path string, items []menufile.Item, depth int) error {
	for i, item := range items {
		at := fmt.Sprint(path, ".", i)
		if depth >= maxDepth {
			return fault.New(fault.Validation, "%s is nested more than %d deep. Give it a higher parent.", at, maxDepth)
		}
		if checkURL(item.URL) != nil {
			return fault.New(fault.Validation, "%s.link is no safe address. Use a path such as /about, or a whole URL.", at)
		}
		if err := checkTree(at+".children", item.Children, depth+1); err != nil {
			return err
		}
	}
	return nil
}
