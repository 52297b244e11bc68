package lookup

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema"
)

// Folder is one that a collection's slugs span.
type Folder struct {
	Name, Path string
	// Count takes in the entries at every depth below.
	Count int
	// Children are given only on the way to the folder that is open.
	Children []*Folder
	IsOpen   bool
}

// Folders returns the top folders of the entries that the caller may read, unfolded down to open.
func Folders(v *core.View, in Scope, open string) []*Folder {
	root := &Folder{}
	all := map[string]*Folder{"": root}
	for e := range v.In(in.Collection) {
		if textOf(v, e) == nil || in.Locale != "" && e.Locale != in.Locale {
			continue
		}
		parent, rest := root, e.Slug
		for parent == root || strings.HasPrefix(open+"/", parent.Path+"/") {
			name, below, isFolder := strings.Cut(rest, "/")
			if !isFolder {
				break
			}
			at := path.Join(parent.Path, name)
			if all[at] == nil {
				all[at] = &Folder{Name: name, Path: at, IsOpen: at == open}
				parent.Children = append(parent.Children, all[at])
			}
			parent, rest = all[at], below
			parent.Count++
		}
	}
	for _, f := range all {
		slices.SortFunc(f.Children, func(a, b *Folder) int {
			return cmp.Or(schema.Compare(schema.SortKey(a.Name), schema.SortKey(b.Name)), strings.Compare(a.Name, b.Name))
		})
	}
	return root.Children
}
