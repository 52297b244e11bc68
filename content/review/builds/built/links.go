package built

import (
	"iter"
	"slices"
	"strings"
)

// DeadLink is a link or an image that leads nowhere.
type DeadLink struct {
	// Pages are the files that have it, in order.
	Pages []string
	// Kind is such as "link" or "image".
	Kind string
	// Address is where it leads, and Written how the first page spells that.
	Address, Written string
	// Path is the part of Address that names a file.
	Path string
	// Anchor is set if the page is there, and only this anchor is not.
	Anchor string
	// InContent says that the first page has it in its own part, and not in what the theme puts around that.
	InContent bool
}

// deadLinks yields each place where a link is dead, as a DeadLink with one page.
func (s *Site) deadLinks() iter.Seq[DeadLink] {
	return func(yield func(DeadLink) bool) {
		for _, file := range s.order {
			p, resolve := s.pages[file], s.resolver(file)
			for _, b := range p.blocks {
				for _, r := range b.refs {
					to := resolve(r.target)
					anchor, isDead := s.lacks(to, p)
					if !isDead {
						continue
					}
					dead := DeadLink{
						Pages: []string{file}, Kind: string(r.kind), Address: to.address, Written: r.target, Path: to.path,
						Anchor: anchor, InContent: p.regionOf(b) == content,
					}
					if !yield(dead) {
						return
					}
				}
			}
		}
	}
}

// lacks reports whether the site lacks a target, and the anchor if that is all that it lacks.
func (s *Site) lacks(to *target, from *page) (anchor string, isDead bool) {
	if !to.internal {
		return "", false
	}
	if to.path != "" && to.file == "" {
		return "", !s.redirects.cover(to.path)
	}
	anchor, _, _ = strings.Cut(to.fragment, ":~:") // what follows is text to find
	if anchor == "" || strings.EqualFold(anchor, "top") || anchor[0] == '/' || anchor[0] == '!' {
		return "", false // the top of the page, or a script's route
	}
	on := from
	if to.path != "" {
		on = s.pages[to.file]
	}
	return anchor, on != nil && on.redirect == "" && !on.hasAnchor(anchor)
}

// NewDeadLinks returns the dead links of after that before did not have, one for each address.
func NewDeadLinks(before, after *Site) (found []DeadLink) {
	had := map[string][]string{} // pages, by each name of a link
	for dead := range before.deadLinks() {
		for _, name := range [...]string{dead.Address, dead.Written} {
			if pages := had[name]; len(pages) == 0 || pages[len(pages)-1] != dead.Pages[0] {
				had[name] = append(pages, dead.Pages[0])
			}
		}
	}
	isOld := func(dead DeadLink, on []string) bool {
		_, hadIt := slices.BinarySearch(on, dead.Pages[0])
		switch {
		case hadIt, len(on) > 0 && !dead.InContent:
			return true
		case before.pages[dead.Pages[0]] != nil:
			return false
		}
		// A new page has it from a template, or is one that had it and has moved.
		return len(on) > 1 || (len(on) == 1 && !after.isRead(on[0]))
	}
	places := map[string]int{}
	for dead := range after.deadLinks() {
		if isOld(dead, had[dead.Address]) || isOld(dead, had[dead.Written]) {
			continue
		}
		i, isKnown := places[dead.Address]
		if !isKnown {
			places[dead.Address], found = len(found), append(found, dead)
		} else if pages := found[i].Pages; pages[len(pages)-1] != dead.Pages[0] {
			found[i].Pages = append(pages, dead.Pages[0])
		}
	}
	return found
}

// LostRedirects returns the pages that sent visitors on, and are gone although where they led is still there.
// Each comes with the file that it led to.
func LostRedirects(before, after *Site) iter.Seq2[string, string] {
	return func(yield func(from, to string) bool) {
		for _, file := range before.order {
			if before.isRead(file) || after.Answers(before.URL(file)) {
				continue
			}
			to := before.resolver(file)(before.pages[file].redirect)
			if after.pages[to.file] != nil && !yield(file, to.file) {
				return
			}
		}
	}
}
