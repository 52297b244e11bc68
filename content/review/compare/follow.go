package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// follower finds the links that were respelled only to go on leading where they did.
type follower struct {
	*Comparison
	// byKey holds the index of each item.
	byKey    map[string]int
	hasMoves bool
}

func newFollower(c *Comparison) *follower {
	f := &follower{Comparison: c, byKey: make(map[string]int, len(c.Items))}
	for i := range c.Items {
		f.byKey[c.Items[i].Key()] = i
		f.hasMoves = f.hasMoves || c.Items[i].FromPath != ""
	}
	return f
}

// mayBeInLink is a quick test that spares most pages a search for their links.
func (f *follower) mayBeInLink(edit worddiff.Edit) bool {
	word := edit.Left[strings.LastIndexAny(edit.Left, " \n")+1:]
	return f.hasMoves || strings.Contains(word, "#")
}

// followedLink is a link's old and new spelling, and the item that it followed.
type followedLink struct {
	before, after string
	item          int
}

type followedLinks struct{ links []followedLink }

func (f *follower) linksOf(item *Item) *followedLinks {
	followed := &followedLinks{}
	if item.was == nil || item.now == nil {
		return followed
	}
	before, after := links.Of(f.Before), links.Of(f.After)
	old, now := before.In(item.was), after.In(item.now)
	// By where each leads: the item that it has had to follow, and what else tells it from the links around it.
	type destination struct{ entry, file string }
	spelled := map[destination][]links.Link{}
	for _, link := range old {
		isStill := func(other links.Link) bool {
			return other.Target == link.Target && !other.InDraft == (item.now.Draft == nil)
		}
		if to := before.Resolve(item.was, link.Form, link.Target); to.Found && !slices.ContainsFunc(now, isStill) {
			key := destination{file: f.pathAfter(to.File)}
			if to.Entry != nil {
				key = destination{entry: to.Entry.ID}
			}
			spelled[key] = append(spelled[key], link)
		}
	}
	for _, link := range now {
		to := after.Resolve(item.now, link.Form, link.Target)
		key := destination{file: to.File}
		if to.Entry != nil {
			key = destination{entry: to.Entry.ID}
		}
		isOld := slices.ContainsFunc(old, func(other links.Link) bool { return other.Target == link.Target })
		if !to.Found || isOld || len(spelled[key]) == 0 {
			continue
		}
		was := spelled[key][0]
		spelled[key] = spelled[key][1:]
		target, isItem := f.byKey[cmp.Or(key.entry, key.file)]
		from := before.Resolve(item.was, was.Form, was.Target)
		switch hasMoved := isItem && f.Items[target].Action == describe.Moved; {
		case from.Anchor != to.Anchor:
			// The heading that it led to must be gone, and the one that it leads to new.
			if !isItem || to.Entry == nil || after.HasAnchor(to.Entry, link.InDraft, link.Form, from.Anchor) ||
				!after.HasAnchor(to.Entry, link.InDraft, link.Form, to.Anchor) ||
				before.HasAnchor(from.Entry, false, was.Form, to.Anchor) {
				continue
			}
		case hasMoved:
		case item.Action == describe.Moved:
			target = f.byKey[item.Key()]
		default:
			continue
		}
		followed.links = append(followed.links, followedLink{was.Target, link.Target, target})
	}
	slices.SortStableFunc(followed.links, func(a, b followedLink) int { return cmp.Compare(len(b.before), len(a.before)) })
	return followed
}

// pathAfter returns where a file is after the change.
func (f *follower) pathAfter(file string) string {
	if file != "" && f.differs(file) {
		if at := slices.IndexFunc(f.Items, func(item Item) bool { return item.FromPath == file }); at >= 0 {
			return f.Items[at].Path
		}
	}
	return file
}

// respell returns the old side of a passage with the followed links as they
// are now, and adds to follows the item that each one followed.
func (l *followedLinks) respell(p worddiff.Passage, follows []int) (string, []int) {
	var out strings.Builder
	for rest := p.Before; rest != ""; {
		at := slices.IndexFunc(l.links, func(link followedLink) bool {
			return link.before != "" && strings.HasPrefix(rest, link.before) && strings.Contains(p.After, link.after)
		})
		if at < 0 {
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		link := l.links[at]
		out.WriteString(link.after)
		rest, follows = rest[len(link.before):], append(follows, link.item)
	}
	return out.String(), follows
}

// followedGroup is the group of an item that links have followed. Moves from one folder to another share one.
func followedGroup(item *Item) describe.Group {
	if item.Action != describe.Moved {
		return describe.Group{Kind: describe.Anchors}
	}
	from, to := item.FromPath, item.Path
	for path.Base(from) == path.Base(to) && path.Dir(from) != "." && path.Dir(to) != "." {
		from, to = path.Dir(from), path.Dir(to)
	}
	if from != item.FromPath {
		from, to = from+"/", to+"/"
	}
	return describe.Group{Kind: describe.Moves, Before: from, After: to}
}

// isRedirect reports whether a field only lists a moved page's old address among its others.
func isRedirect(item *Item, f describe.Field) bool {
	var before, after []string
	if item.Action != describe.Moved || item.was == nil || json.Unmarshal([]byte(f.After), &after) != nil {
		return false
	}
	if json.Unmarshal([]byte(cmp.Or(f.Before, "[]")), &before) != nil || len(after) != len(before)+1 {
		return false
	}
	added := after[len(before)]
	return slices.Equal(after[:len(before)], before) && strings.HasPrefix(added, "/") &&
		strings.EqualFold(stem(added), stem(item.FromPath))
}

// stem returns the last name of a path or an address without its extension. An index goes by its folder.
func stem(address string) string {
	folder, name := path.Split(strings.TrimSuffix(address, "/"))
	name, _, _ = strings.Cut(name, ".")
	if folder != "" && slices.Contains([]string{"index", "_index", "readme"}, strings.ToLower(name)) {
		return path.Base(folder)
	}
	return name
}
