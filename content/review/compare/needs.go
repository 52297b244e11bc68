package compare

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/repo/sorted"
)

// Needs gives, for each item by its index, those that it cannot go live without.
// It errs on the side of keeping items together.
type Needs [][]int

// Needs finds what the items need of each other: a page needs the new image
// that it shows, a deletion needs the edits that take out the links to it, and
// a move and the links that followed it need each other.
func (c *Comparison) Needs() Needs {
	n := make(Needs, len(c.Items))
	c.tieSharedFiles(n)
	c.tieMentions(n)
	follower := newFollower(c)
	for i := range c.Items {
		item := &c.Items[i]
		for _, target := range editsOf(item, follower).follows {
			n.tie(i, target)
		}
		if schema, changes := follower.byKey[config.CollectionPath(item.Collection)]; changes {
			n[i] = append(n[i], schema)
		}
		if item.Entry != "" && item.Action != describe.Edited {
			c.tieBundle(n, i)
		}
	}
	for i := range n {
		n[i] = slices.DeleteFunc(sorted.Distinct(n[i]), func(j int) bool { return j == i })
	}
	return n
}

func (n Needs) tie(a, b int) { n[a], n[b] = append(n[a], b), append(n[b], a) }

// With returns the chosen items and all that they need.
func (n Needs) With(chosen []int) []int {
	all, isIn := slices.Clone(chosen), make([]bool, len(n))
	for _, i := range all {
		isIn[i] = true
	}
	for next := 0; next < len(all); next++ {
		for _, needed := range n[all[next]] {
			if !isIn[needed] {
				all, isIn[needed] = append(all, needed), true
			}
		}
	}
	return sorted.Distinct(all)
}

// Inverse gives, for each item, those that need it.
func (n Needs) Inverse() Needs {
	inverse := make(Needs, len(n))
	for i, needed := range n {
		for _, j := range needed {
			inverse[j] = append(inverse[j], i)
		}
	}
	return inverse
}

// tieSharedFiles ties items that hand a path to each other.
func (c *Comparison) tieSharedFiles(n Needs) {
	holder := map[string]int{}
	for i, item := range c.Items {
		for _, file := range item.Files {
			if other, isHeld := holder[file]; isHeld {
				n.tie(i, other)
			}
			holder[file] = i
		}
	}
}

// tieBundle ties a page that has a folder to itself to the files that come and go beside it.
func (c *Comparison) tieBundle(n Needs, page int) {
	file := c.Items[page].Path
	if stem(file) != path.Base(path.Dir(file)) {
		return
	}
	for i, item := range c.Items {
		isBeside := snapshot.Inside(path.Dir(file), item.Path) || snapshot.Inside(path.Dir(file), snapshot.Unshelved(item.Path))
		if item.Entry == "" && item.Action != describe.Edited && isBeside {
			n.tie(page, i)
		}
	}
}

// tieMentions goes by names, so that it also finds references in front matter, menus and a generator's settings.
func (c *Comparison) tieMentions(n Needs) {
	arriving, leaving := map[string][]int{}, map[string][]int{}
	for i := range c.Items {
		item := &c.Items[i]
		list := func(in map[string][]int, file string, e *snapshot.Entry) {
			for _, name := range namesOf(file, e) {
				in[name] = append(in[name], i)
			}
		}
		switch item.Action {
		case describe.Added, describe.Published, describe.Restored, describe.Scheduled:
			list(arriving, item.Path, item.now)
		case describe.Deleted, describe.Trashed, describe.Unpublished:
			list(leaving, item.Path, item.was)
		case describe.Moved:
			list(arriving, item.Path, item.now)
			list(leaving, item.FromPath, item.was)
		case describe.Edited:
			if kind := core.KindOf(c.After, item.Path); kind == core.PageKind || kind == core.ComponentKind {
				list(arriving, item.Path, nil) // for its publication, which names it
			}
		}
	}
	if len(arriving)+len(leaving) == 0 {
		return
	}
	for i := range c.Items {
		for mention, change := range mentionsIn(&c.Items[i]) {
			name := strings.ToLower(stem(mention))
			if change > 0 {
				n[i] = append(n[i], arriving[name]...)
			}
			for _, gone := range leaving[name] {
				if change < 0 {
					n[gone] = append(n[gone], i)
				}
			}
		}
	}
}

func namesOf(file string, e *snapshot.Entry) []string {
	if asset := snapshot.Unshelved(file); asset != "" {
		file = asset
	}
	names := []string{strings.ToLower(stem(file))}
	if e != nil {
		names = append(names, strings.ToLower(e.ID), strings.ToLower(stem(e.Slug)))
	}
	return slices.DeleteFunc(sorted.Distinct(names), func(name string) bool { return name == "" })
}

// mentionsIn counts how many more times an item's text has each path, address or id than it had.
func mentionsIn(item *Item) map[string]int {
	mentions := map[string]int{}
	if snapshot.Inside(config.PublishedDir, item.Path) {
		mentions[item.Path], mentions[path.Dir(item.Path)] = 1, 1
	}
	for _, f := range item.Fields {
		if f.Part == describe.Bookkeeping {
			continue
		}
		isProse := item.Entry != "" && strings.ContainsAny(f.Before+f.After, " \n")
		count := func(text string, each int) {
			for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n()<>[]{},=", r) }) {
				bare := strings.Trim(word, "\"'`;:.")
				if end := strings.IndexAny(bare, "#?"); end >= 0 {
					bare = bare[:end]
				}
				if !isProse || strings.ContainsAny(bare, "/.") || strings.HasPrefix(word, `"`) {
					mentions[bare] += each
				}
			}
		}
		for _, p := range worddiff.Passages(f.Before, f.After) {
			count(p.Before, -1)
			count(p.After, 1)
		}
	}
	return mentions
}
