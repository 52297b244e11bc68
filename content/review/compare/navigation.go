package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/review/forge/describe"
)

// maxNavigationEdits is how many are told. The file's diff has all.
const maxNavigationEdits = 12

// navigationEdits says in plain words what an edit of a file does to its menus and redirects, or nothing.
func (c *Comparison) navigationEdits(file, before, after string) []string {
	patterns := sitefiles.DataKeys(c.After.Generator, file)
	if patterns == nil || cmp.Or(literal.Check(file, before), literal.Check(file, after)) != nil {
		return nil
	}
	d := menuDiff{before: navigation.In(c.Before, file), after: navigation.In(c.After, file)}
	d.compare("", asItems(d.before.Menus), asItems(d.after.Menus))
	said := core.FirstOf(append(d.sentences(), redirectEdits(d.before.Rules, d.after.Rules)...), maxNavigationEdits)
	if d.followed > 0 {
		said = append(said, describe.Count(d.followed, "link")+" respelled to lead to the same page as before")
	}
	if len(said) > 0 && !literal.OnlyDataDiffers(file, before, after, patterns) {
		said = append(said, "The file has other edits too, which are not to navigation")
	}
	return said
}

func asItems(menus []navigation.Menu) (items []navigation.Item) {
	for _, menu := range menus {
		items = append(items, navigation.Item{Label: menu.Name, Children: menu.Items})
	}
	return items
}

// placed is an item under the labels that lead to it, such as "the nav menu › Setup".
type placed struct {
	navigation.Item
	under string
}

// menuDiff is what differs between two trees of items. One that is both removed and added has moved.
type menuDiff struct {
	before, after  navigation.Listing
	edits          []string
	removed, added []placed
	// followed counts the links that are spelled anew, and lead to the same page.
	followed int
}

// hasSamePage reports whether two items lead to the same page, or their first children do.
func (d *menuDiff) hasSamePage(was, now navigation.Item) bool {
	from, to := firstLink(was), firstLink(now)
	isSame := from == to || slices.ContainsFunc(d.before.Pages[from], func(id string) bool {
		return slices.Contains(d.after.Pages[to], id)
	})
	return isSame && (was.Link == "") == (now.Link == "")
}

func isBare(item navigation.Item) bool { return item.Label == item.Link }

func firstLink(item navigation.Item) string {
	if item.Link == "" && len(item.Children) > 0 {
		return firstLink(item.Children[0])
	}
	return item.Link
}

func (d *menuDiff) compare(under string, old, now []navigation.Item) {
	was, isTaken := slices.Repeat([]int{-1}, len(now)), make([]bool, len(old))
	// The grounds for taking two items for the same, the best first.
	for _, isLike := range []func(j, i int) bool{
		func(j, i int) bool { return old[j].Label == now[i].Label && old[j].Link == now[i].Link },
		func(j, i int) bool { return old[j].Label == now[i].Label },
		func(j, i int) bool { return d.hasSamePage(old[j], now[i]) },
		func(j, i int) bool { return j == i && isBare(old[j]) && isBare(now[i]) },
	} {
		for i := range now {
			for j := 0; j < len(old) && was[i] < 0; j++ {
				if !isTaken[j] && isLike(j, i) {
					was[i], isTaken[j] = j, true
				}
			}
		}
	}
	for j, item := range old {
		if !isTaken[j] {
			d.removed = appendTree(d.removed, under, item)
		}
	}
	for i, item := range now {
		if was[i] < 0 {
			d.added = appendTree(d.added, under, item)
		} else {
			d.compareItem(under, old[was[i]], item)
		}
	}
	if !slices.IsSorted(slices.DeleteFunc(was, func(j int) bool { return j < 0 })) {
		d.edits = append(d.edits, "Reordered "+cmp.Or(under, "the menus"))
	}
}

func (d *menuDiff) compareItem(under string, was, now navigation.Item) {
	if was.Label != now.Label && (!isBare(was) || !isBare(now)) {
		d.edits = append(d.edits, fmt.Sprintf("Renamed “%s”%s to “%s”", was.Label, at("in", under), now.Label))
	}
	switch {
	case was.Link == now.Link:
	case d.hasSamePage(was, now):
		d.followed++
	default:
		d.edits = append(d.edits, fmt.Sprintf("Pointed %s%s at %s instead of %s",
			labelOf(now, "an item"), at("in", under), cmp.Or(now.Link, "nothing"), cmp.Or(was.Link, "nothing")))
	}
	d.compare(below(under, now), was.Children, now.Children)
}

func appendTree(list []placed, under string, item navigation.Item) []placed {
	list = append(list, placed{item, under})
	for _, child := range item.Children {
		list = appendTree(list, below(under, item), child)
	}
	return list
}

func (d *menuDiff) sentences() (said []string) {
	for _, item := range d.added {
		from := slices.IndexFunc(d.removed, func(old placed) bool { return old.Label == item.Label && old.Link == item.Link })
		if from < 0 {
			said = append(said, "Added "+item.String()+at("to", item.under))
			continue
		}
		said = append(said, "Moved "+item.String()+at("from", d.removed[from].under)+at("to", item.under))
		d.removed = slices.Delete(d.removed, from, from+1)
	}
	for _, item := range d.removed {
		said = append(said, "Removed "+item.String()+at("from", item.under))
	}
	return append(said, d.edits...)
}

func (p placed) String() string {
	if p.Link == "" || isBare(p.Item) {
		return labelOf(p.Item, p.Link)
	}
	return labelOf(p.Item, "") + " (" + p.Link + ")"
}

func labelOf(item navigation.Item, ifBare string) string {
	if isBare(item) {
		return ifBare
	}
	return "“" + item.Label + "”"
}

func below(under string, item navigation.Item) string {
	if under == "" {
		return "the " + item.Label + " menu"
	}
	return under + " › " + item.Label
}

// at is "" for a whole menu, which is under nothing.
func at(preposition, under string) string {
	if under == "" {
		return ""
	}
	return " " + preposition + " " + under
}

func redirectEdits(old, now []navigation.Rule) (said []string) {
	ledTo := map[string]string{}
	for _, rule := range old {
		ledTo[rule.From] = rule.To
	}
	stays := map[string]bool{}
	for _, rule := range now {
		stays[rule.From] = true
		if to, wasThere := ledTo[rule.From]; !wasThere {
			said = append(said, "Added a redirect from "+rule.From+" to "+rule.To)
		} else if to != rule.To {
			said = append(said, "Pointed the redirect from "+rule.From+" at "+rule.To+" instead of "+to)
		}
	}
	for _, rule := range old {
		if !stays[rule.From] {
			said = append(said, "Removed the redirect from "+rule.From+" to "+rule.To)
		}
	}
	return said
}
