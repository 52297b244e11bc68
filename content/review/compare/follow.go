package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// follower finds the links that were respelled only to go on leading where they did.
type follower struct {
	*Comparison
	// byKey holds the index of each item.
	byKey map[string]int
	// laterIDs has the id that each entry of an item has after the change, by the one that it had.
	laterIDs map[string]string
	hasMoves bool
	// rewordings has, for each item, that of its entry. Few are asked for.
	rewordings []func() rewording
}

type rewording = func(form markup.Form, from, to string) bool

func newFollower(c *Comparison) *follower {
	f := &follower{Comparison: c, byKey: make(map[string]int, len(c.Items)), laterIDs: map[string]string{}}
	for i := range c.Items {
		item := &c.Items[i]
		f.byKey[item.Key()] = i
		if item.was != nil {
			f.laterIDs[item.was.ID] = item.Entry
		}
		f.hasMoves = f.hasMoves || item.FromPath != ""
		f.rewordings = append(f.rewordings, sync.OnceValue(func() rewording {
			return links.Rewordings(links.Of(c.Before), links.Of(c.After), snapshot.EntryChange{Old: item.was, New: item.now})
		}))
	}
	return f
}

// mayHaveFollowed is a quick test that spares most pages a search for their links.
func (f *follower) mayHaveFollowed(p worddiff.Passage) bool {
	return f.hasMoves || strings.Contains(p.After, "#")
}

// followedLink is a link's old and new spelling, and the item that it followed.
type followedLink struct {
	before, after string
	item          int
}

// followedLinks are all the ways in which a link of a page may have followed. The text shows which of them it took.
type followedLinks struct{ links []followedLink }

func (f *follower) linksOf(item *Item) *followedLinks {
	followed := &followedLinks{}
	if item.was == nil || item.now == nil {
		return followed
	}
	before, after := links.Of(f.Before), links.Of(f.After)
	old, now := before.In(item.was), after.In(item.now)
	if slices.EqualFunc(old, now, func(a, b links.Link) bool { return a.Target == b.Target }) {
		return followed
	}
	// The anchor of each old spelling, by the key of what it led to.
	anchors := map[string]map[string]string{}
	for _, link := range old {
		if to := before.Resolve(item.was, link.Form, link.Target); to.Found {
			key := keyOf(to.Entry, f.pathAfter(to.File))
			key = cmp.Or(f.laterIDs[key], key)
			if anchors[key] == nil {
				anchors[key] = map[string]string{}
			}
			anchors[key][link.Target] = to.Anchor
		}
	}
	for _, link := range now {
		to := after.Resolve(item.now, link.Form, link.Target)
		key := keyOf(to.Entry, to.File)
		target, isItem := f.byKey[key]
		for spelled, anchor := range anchors[key] {
			switch {
			case !to.Found:
			case anchor != to.Anchor:
				if isItem && to.Entry != nil && f.rewordings[target]()(link.Form, anchor, to.Anchor) {
					followed.links = append(followed.links, followedLink{spelled, link.Target, target})
				}
			case spelled == link.Target:
			case isItem && f.Items[target].Action == describe.Moved:
				followed.links = append(followed.links, followedLink{spelled, link.Target, target})
			case item.Action == describe.Moved:
				followed.links = append(followed.links, followedLink{spelled, link.Target, f.byKey[item.Key()]})
			}
		}
	}
	slices.SortStableFunc(followed.links, func(a, b followedLink) int { return cmp.Compare(len(b.before), len(a.before)) })
	return followed
}

// keyOf is the [Item.Key] of an entry or, if that is nil, of a file.
func keyOf(e *snapshot.Entry, file string) string {
	if e != nil {
		return e.ID
	}
	return file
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
	for at, passed := 0, 0; at < len(p.Before); {
		var taken followedLink
		next := len(p.After)
		for _, link := range l.links {
			if len(link.before) < len(taken.before) {
				break
			}
			if !standsAt(p.Before, at, link.before) {
				continue
			}
			for i := passed; i < next; i++ {
				if standsAt(p.After, i, link.after) {
					taken, next = link, i
				}
			}
		}
		if taken.before == "" {
			out.WriteByte(p.Before[at])
			at++
			continue
		}
		out.WriteString(taken.after)
		at, passed, follows = at+len(taken.before), next+len(taken.after), append(follows, taken.item)
	}
	return out.String(), follows
}

// standsAt reports whether a text has a link at an offset, and not just a part of a longer one.
func standsAt(text string, at int, link string) bool {
	if link == "" || !strings.HasPrefix(text[at:], link) {
		return false
	}
	left, _ := utf8.DecodeLastRuneInString(text[:at])
	right, _ := utf8.DecodeRuneInString(text[at+len(link):])
	goesOn := func(r rune) bool { return worddiff.IsWordPart(r) || strings.ContainsRune("-_/", r) }
	return !goesOn(left) && !goesOn(right)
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

// narrowed names a group of moves by the longest path that all its files share.
func narrowed(group describe.Group, moved []string) describe.Group {
	shared := moved[0]
	if len(moved) > 1 {
		shared, _ = path.Split(shared)
	}
	for _, file := range moved[1:] {
		for !strings.HasPrefix(file, shared) {
			shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
		}
	}
	group.Before, group.After = shared, group.After+strings.TrimPrefix(shared, group.Before)
	return group
}

// isRedirect reports whether a field only lists a moved page's old address among its others,
// or no longer lists the one that it has moved back to.
func isRedirect(item *Item, f describe.Field) bool {
	return item.Action == describe.Moved && item.was != nil &&
		(addsAddress(f.Before, f.After, item.FromPath) || addsAddress(f.After, f.Before, item.Path))
}

// addsAddress reports whether one list, as JSON, is another with the address of a file at its end.
func addsAddress(shorter, longer, file string) bool {
	var before, after []string
	if json.Unmarshal([]byte(longer), &after) != nil {
		return false
	}
	if json.Unmarshal([]byte(cmp.Or(shorter, "[]")), &before) != nil || len(after) != len(before)+1 {
		return false
	}
	added := after[len(before)]
	return slices.Equal(after[:len(before)], before) && strings.HasPrefix(added, "/") &&
		strings.EqualFold(stem(added), stem(file))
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
