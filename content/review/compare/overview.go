package compare

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/repo/parallel"
)

// maxGroups keeps an overview short. What would have made further groups counts as fitting none.
const maxGroups = 20

// Overview tells once what the items of a Comparison have in common.
type Overview struct {
	// Groups are the largest first.
	Groups []describe.Group
	// Places has one for each item.
	Places []Place
}

// Place is where an item stands in an Overview.
type Place struct {
	// Groups are those that have edits of the item, by index.
	Groups []int
	// IsOther is set unless the groups tell all that there is to the item. Odd are then the edits that fit none.
	IsOther bool
	Odd     []Edit
}

// Edit is an edit within a field of an item.
type Edit struct {
	worddiff.Edit
	Field string
	// isWhole is set where the field gained or lost its value.
	isWhole bool
	// isOfLabel is set where it is within the label of a link.
	isOfLabel bool
}

// itemEdits are the edits of one item.
type itemEdits struct {
	edits []Edit
	// follows has, for each link that only followed its target, the item of that target.
	follows []int
	// isOpaque is set if there is more to the item than edits and a move.
	isOpaque bool
}

// member is one edit's part in a group.
type member struct {
	item int
	// edit is an index into the item's edits, or -1 for a move or a link.
	edit          int
	count, linked int
}

// Overview groups the edits of the items that include admits. The others fit no group.
func (c *Comparison) Overview(include func(*Item) bool) *Overview {
	follower := newFollower(c)
	all := parallel.Map(indexes(c.Items), func(i int) itemEdits {
		if !include(&c.Items[i]) {
			return itemEdits{isOpaque: true}
		}
		return editsOf(&c.Items[i], follower)
	})
	members, moved := repeatsIn(all), map[describe.Group][]string{}
	for i := range c.Items {
		if c.Items[i].Action == describe.Moved && include(&c.Items[i]) {
			key := followedGroup(&c.Items[i])
			members[key] = append(members[key], member{item: i, edit: -1, count: 1})
			moved[key] = append(moved[key], c.Items[i].FromPath)
		}
		for _, target := range all[i].follows {
			if !include(&c.Items[target]) {
				all[i].isOpaque = true
				continue
			}
			key := followedGroup(&c.Items[target])
			members[key] = append(members[key], member{item: i, edit: -1, linked: 1})
		}
	}
	for key, files := range moved {
		of := members[key]
		delete(members, key)
		members[narrowed(key, files)] = of
	}
	return overviewOf(all, members)
}

func overviewOf(all []itemEdits, members map[describe.Group][]member) *Overview {
	type tallied struct {
		describe.Group
		members []member
	}
	var groups []tallied
	for group, of := range members {
		items := map[int]bool{}
		for _, m := range of {
			group.Count, group.Links, items[m.item] = group.Count+m.count, group.Links+m.linked, true
		}
		group.Entries = len(items)
		if group.Kind == describe.Anchors {
			group.Count = group.Links
		}
		groups = append(groups, tallied{group, of})
	}
	slices.SortFunc(groups, func(a, b tallied) int {
		return cmp.Or(cmp.Compare(b.Entries, a.Entries), cmp.Compare(b.Count, a.Count),
			cmp.Compare(a.Before, b.Before), cmp.Compare(a.After, b.After), cmp.Compare(a.Field, b.Field))
	})
	o := &Overview{Places: make([]Place, len(all))}
	grouped := map[[2]int]bool{}
	for index, group := range groups {
		isListed := index < maxGroups
		if isListed {
			o.Groups = append(o.Groups, group.Group)
		}
		for _, m := range group.members {
			place := &o.Places[m.item]
			switch {
			case !isListed:
				place.IsOther = true
			case !slices.Contains(place.Groups, index):
				place.Groups = append(place.Groups, index)
			}
			grouped[[2]int{m.item, m.edit}] = isListed
		}
	}
	for i, item := range all {
		place := &o.Places[i]
		for j, edit := range item.edits {
			if !grouped[[2]int{i, j}] {
				place.Odd = append(place.Odd, edit)
			}
		}
		place.IsOther = place.IsOther || item.isOpaque || len(place.Odd) > 0 || len(place.Groups) == 0
	}
	return o
}

func editsOf(item *Item, follower *follower) (of itemEdits) {
	if item.Action != describe.Edited && item.Action != describe.Moved {
		return itemEdits{isOpaque: true}
	}
	// A note on a file is of its bytes or its mode, and one on a scheduled entry of when it goes live.
	of.isOpaque = item.Note != "" && (item.Entry == "" || item.now.Draft == nil || item.now.IsScheduled())
	var links *followedLinks
	for _, f := range item.Fields {
		switch {
		case f.Part == describe.Bookkeeping, isRedirect(item, f):
		case f.Part.IsOfRecord() || f.Before == "" || f.After == "":
			of.edits = append(of.edits, Edit{Edit: worddiff.Edit{Removed: f.Before, Added: f.After}, Field: f.Name, isWhole: true})
		default:
			for _, passage := range worddiff.Passages(f.Before, f.After) {
				if follower.mayHaveFollowed(passage) {
					if links == nil {
						links = follower.linksOf(item)
					}
					passage.Before, of.follows = links.respell(passage, of.follows)
				}
				for _, edit := range worddiff.Edits(passage) {
					of.edits = append(of.edits, Edit{Edit: edit, Field: f.Name, isOfLabel: isInLabel(passage.After, edit)})
				}
			}
		}
	}
	return of
}

func indexes[T any](list []T) []int {
	all := make([]int, len(list))
	for i := range all {
		all[i] = i
	}
	return all
}
