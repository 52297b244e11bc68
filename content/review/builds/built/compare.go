package built

import (
	"cmp"
	"hash/maphash"
	"path"
	"slices"
	"strings"
)

// Difference is what a reader would notice between two builds. Pages are named by their files, in order.
type Difference struct {
	Added, Removed, Changed []string
	// Shared come with those on the most pages first.
	Shared []SharedEdit
}

// SharedEdit is text that came and went on the same pages, which is not those pages' own.
type SharedEdit struct {
	Removed, Added []string
	Pages          []string
}

// Compare compares two builds. isEdited reports whether the source of a page is known to differ.
func Compare(before, after *Site, isEdited func(file string) bool) (d Difference) {
	d.Removed = slices.DeleteFunc(before.Pages(), after.isRead)
	c := comparison{seed: maphash.MakeSeed(), edits: map[editKey]*edit{}}
	assetsDiffer := before.Base != after.Base
	for file, digest := range before.Files {
		assetsDiffer = assetsDiffer || (!IsPage(file) && after.Files[file] != digest)
	}
	var differing []pageEdits
	for _, file := range after.Pages() {
		if !before.isRead(file) {
			d.Added = append(d.Added, file)
			continue
		}
		c.pages++
		if assetsDiffer || before.Files[file] != after.Files[file] {
			differing = append(differing, c.comparePage(file, c.looksOf(before, file), c.looksOf(after, file)))
		}
	}
	for _, p := range differing {
		isOwn := func(e *edit) bool { return !c.isShared(e) || (e.region == content && isEdited(p.file)) }
		if p.reordered || slices.ContainsFunc(p.edits, isOwn) {
			d.Changed = append(d.Changed, p.file)
		}
	}
	d.Shared = c.sharedEdits(d.Changed)
	return d
}

type comparison struct {
	seed maphash.Seed
	// pages counts those that both builds have.
	pages int
	edits map[editKey]*edit
	// order holds the edits as they were found.
	order []*edit
}

// look is a block with its addresses followed. Two that look the same and lead to the same have the same id.
type look struct {
	id     uint64
	region region
	block  *block
}

type editKey struct {
	id      uint64
	isAdded bool
}

// edit is a block that came or went.
type edit struct {
	look
	isAdded bool
	pages   []string
}

type pageEdits struct {
	file  string
	edits []*edit
	// reordered says that the content which stayed is in another order.
	reordered bool
}

func (c *comparison) looksOf(s *Site, file string) []look {
	p, resolve := s.pages[file], s.resolver(file)
	looks := make([]look, len(p.blocks))
	var hash maphash.Hash
	hash.SetSeed(c.seed)
	for i, b := range p.blocks {
		hash.Reset()
		hash.WriteString(b.form)
		for _, r := range b.refs {
			to := resolve(r.target)
			hash.WriteByte(0)
			if r.kind != link && to.file != "" && !IsPage(to.file) { // shown, so its content counts and its name does not
				hash.WriteString(string(s.Files[to.file]))
			} else {
				hash.WriteString(to.address)
			}
		}
		hash.WriteByte(byte(p.regionOf(b)))
		looks[i] = look{hash.Sum64(), p.regionOf(b), b}
	}
	return looks
}

func (c *comparison) comparePage(file string, before, after []look) pageEdits {
	p := pageEdits{file: file}
	if sameLooks(before, after) {
		return p
	}
	surplus := make(map[uint64]int, len(after))
	for _, l := range after {
		surplus[l.id]++
	}
	for _, l := range before {
		surplus[l.id]--
	}
	note := func(l look, isAdded bool) {
		key := editKey{l.id, isAdded}
		if c.edits[key] == nil {
			c.edits[key] = &edit{look: l, isAdded: isAdded}
			c.order = append(c.order, c.edits[key])
		}
		if e := c.edits[key]; len(e.pages) == 0 || e.pages[len(e.pages)-1] != file {
			e.pages, p.edits = append(e.pages, file), append(p.edits, e)
		}
	}
	for _, l := range slices.Concat(before, after) {
		if surplus[l.id] != 0 {
			note(l, surplus[l.id] > 0)
		}
	}
	stayed := func(looks []look, isContent bool) []look {
		return slices.DeleteFunc(slices.Clone(looks), func(l look) bool { return surplus[l.id] != 0 || (l.region == content) != isContent })
	}
	p.reordered = !sameLooks(stayed(before, true), stayed(after, true))
	if !sameLooks(stayed(before, false), stayed(after, false)) {
		note(look{region: navigation, block: &block{text: "(another order)"}}, true)
	}
	return p
}

func sameLooks(a, b []look) bool {
	return slices.EqualFunc(a, b, func(a, b look) bool { return a.id == b.id })
}

// isShared reports whether an edit is the site's and not a page's. Where the markup does not say, the numbers do.
func (c *comparison) isShared(e *edit) bool {
	const few, many = 3, 10
	count := len(e.pages)
	switch e.region {
	case navigation:
		return true
	case chrome:
		return count > 1
	}
	return count >= many || (count >= few && count*4 > c.pages*3)
}

// sharedEdits groups the shared edits by their pages. It leaves out what a changed page alone has, such as its table of contents.
func (c *comparison) sharedEdits(changed []string) (shared []SharedEdit) {
	places := map[string]int{}
	for _, e := range c.order {
		_, isChanged := slices.BinarySearch(changed, e.pages[0])
		if !c.isShared(e) || (isChanged && len(e.pages) == 1) {
			continue
		}
		key := strings.Join(e.pages, "\x00")
		if _, isKnown := places[key]; !isKnown {
			places[key], shared = len(shared), append(shared, SharedEdit{Pages: e.pages})
		}
		if group := &shared[places[key]]; e.isAdded {
			group.Added = append(group.Added, e.block.label())
		} else {
			group.Removed = append(group.Removed, e.block.label())
		}
	}
	slices.SortStableFunc(shared, func(a, b SharedEdit) int { return cmp.Compare(len(b.Pages), len(a.Pages)) })
	return shared
}

// label names a block for a person.
func (b *block) label() string {
	if b.text != "" {
		return b.text
	}
	return "(" + string(b.refs[0].kind) + " " + path.Base(b.refs[0].target) + ")"
}
