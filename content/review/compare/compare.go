// Package compare says what differs between two states of a site, for the
// person who reviews it. It starts from the files that differ, and every one of
// them belongs to an item, so nothing can change without being listed.
package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
)

// Comparison never changes once it is made.
type Comparison struct {
	Before, After *snapshot.Snapshot
	// Items are the entries by name, then the other files.
	Items []Item
	// NamesOwners is set if [core.PeoplePath] gains the names of the items' owners, and nothing else.
	// It is then no item of its own.
	NamesOwners bool
}

// Item is an entry with its draft and record, a media file with its record, or any other file.
type Item struct {
	describe.Item
	// Path is the item's file, or where that would be. FromPath is where a moved item was.
	Path, FromPath string
	// Entry is an entry's id, the later one if it has two, and Collection its collection. Both are empty for a file.
	Entry, Collection string
	// Files are those of the item that differ.
	Files []string
	// Digest changes when any of those does, on either side.
	Digest string

	was, now *snapshot.Entry
}

// Key tells the item from the others of its Comparison.
func (i *Item) Key() string { return cmp.Or(i.Entry, i.Path) }

// IsNamed reports whether a person means the item by a name, a path or a folder.
func (i *Item) IsNamed(name string) bool {
	if name == i.Key() || name == i.Name || name == i.FromPath || name == i.Path {
		return name != ""
	}
	return slices.Contains(i.Files, name) || snapshot.Inside(name, i.Path)
}

// Between compares two snapshots.
func Between(before, after *snapshot.Snapshot) (*Comparison, error) {
	c := &Comparison{Before: before, After: after}
	differing := slices.DeleteFunc(history.Changed(before.State, after.State), func(file string) bool {
		return !c.differs(file)
	})
	var errs []error
	type outcome struct {
		item Item
		err  error
	}
	covered := map[string]bool{}
	for _, made := range parallel.Map(c.changedEntries(), func(item Item) outcome {
		err := c.describeEntry(&item)
		return outcome{item, err}
	}) {
		c.Items, errs = append(c.Items, made.item), append(errs, made.err)
		for _, file := range made.item.Files {
			covered[file] = true
		}
	}
	slices.SortFunc(c.Items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Entry, b.Entry)) })
	files, err := c.fileItems(slices.DeleteFunc(differing, func(file string) bool { return covered[file] }))
	c.Items = append(c.Items, files...)
	c.nameOwners()
	for i := range c.Items {
		c.Items[i].Digest = c.digestOf(&c.Items[i])
	}
	return c, errors.Join(append(errs, err)...)
}

func (c *Comparison) differs(file string) bool {
	return c.Before.State.Visible(file) != c.After.State.Visible(file)
}

// changedEntries returns an item for each entry that has a file which differs.
// One that cannot be read is left to be shown as the files that it is.
func (c *Comparison) changedEntries() (items []Item) {
	for _, change := range snapshot.EntriesFollowed(c.Before, c.After) {
		was, now := change.Old, change.New
		if was != nil && was.Problem != nil || now != nil && now.Problem != nil {
			continue
		}
		var files []string
		for _, e := range [...]*snapshot.Entry{was, now} {
			if e == nil {
				continue
			}
			for _, file := range e.Paths() {
				isOwn := file != e.Path || e.File != nil
				if isOwn && c.differs(file) && !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
		if len(files) > 0 {
			e := cmp.Or(now, was)
			items = append(items, Item{Path: e.Path, Entry: e.ID, Collection: e.Collection, Files: files, was: was, now: now})
		}
	}
	return items
}

// nameOwners puts names to the owners of items, and drops the item of the file that lists them if it says no more.
func (c *Comparison) nameOwners() {
	before, after, shown := core.Names(c.Before), core.Names(c.After), map[string]bool{}
	for _, item := range c.Items {
		for i, f := range item.Fields {
			if f.Name == "owner" && f.Part.IsOfRecord() && after[f.After] != "" {
				shown[f.After] = true
				item.Fields[i].After = after[f.After] + " (" + f.After + ")"
			}
		}
	}
	at := slices.IndexFunc(c.Items, func(item Item) bool { return item.Path == core.PeoplePath })
	if at < 0 || len(after) <= len(before) {
		return
	}
	for id, name := range before {
		if after[id] != name {
			return
		}
	}
	for id := range after {
		if before[id] == "" && !shown[id] {
			return
		}
	}
	c.Items, c.NamesOwners = slices.Delete(c.Items, at, at+1), true
}

func (c *Comparison) digestOf(item *Item) string {
	const digestBytes = 8
	sum := sha256.New()
	fmt.Fprintln(sum, item.Key())
	for _, file := range item.Files {
		fmt.Fprintln(sum, file, c.Before.State.Visible(file), c.After.State.Visible(file))
	}
	return hex.EncodeToString(sum.Sum(nil)[:digestBytes])
}
