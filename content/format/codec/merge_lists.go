package codec

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// lists gives each item a name that it has on all three sides. The lists then
// merge like objects, but for their order.
func (m *merger) lists(path string, base, ours, theirs []any) []any {
	var b, o, t value.Object
	if key := tree.IdentityKey(base, ours, theirs); key != "" {
		b, o, t = nameByKey(base, key), nameByKey(ours, key), nameByKey(theirs, key)
	} else {
		b, o, t = nameByOrigin(base, ours, theirs)
	}
	items := value.NewIndex(m.objects(path, b, o, t))

	lead, follow := t, o
	if reordered(b, o) {
		lead, follow = o, t
		if reordered(b, t) && reordered(o, t) {
			if side := m.clash(path, ours, theirs); side == Theirs {
				lead, follow = t, o
			}
		}
	}
	merged := []any{}
	for _, name := range interleave(lead, follow) {
		if item, stays := items.Get(name); stays {
			merged = append(merged, item)
		}
	}
	return merged
}

func nameByKey(list []any, key string) value.Object {
	named := make(value.Object, len(list))
	taken := make(map[string]bool, len(list))
	for i, item := range list {
		object, _ := item.(value.Object)
		id := object.At(key)
		name := fmt.Sprint(id)
		for taken[name] { // 1 and "1"
			name += "'"
		}
		named[i], taken[name] = value.Member{Key: name, Value: item}, true
	}
	return named
}

// nameByOrigin names the items of base by their index, and those of the sides
// after the item that they come from. An item that is new is named by its
// value, so that what both sides added is there once.
func nameByOrigin(base, ours, theirs []any) (b, o, t value.Object) {
	for i, item := range base {
		b = append(b, value.Member{Key: strconv.Itoa(i), Value: item})
	}
	oursSteps, theirsSteps := tree.Align(base, ours), tree.Align(base, theirs)
	return b, nameSteps(oursSteps, ours, rewritten(base, theirsSteps, theirs)), nameSteps(theirsSteps, theirs, rewritten(base, oursSteps, ours))
}

// rewritten returns the identities of the items that took the place of a different one.
func rewritten(base []any, steps []tree.Step, list []any) map[string]bool {
	found := map[string]bool{}
	for i, identity := range tree.Identities(list, "") {
		if from := steps[i].From; from != tree.New && !value.Equal(base[from], list[i]) {
			found[identity] = true
		}
	}
	return found
}

// nameSteps leaves out additions that the other side made by rewriting an item.
func nameSteps(steps []tree.Step, list []any, rewrittenThere map[string]bool) (named value.Object) {
	copies := map[string]int{}
	for i, identity := range tree.Identities(list, "") {
		name := strconv.Itoa(steps[i].From)
		if steps[i].From == tree.New {
			copies[identity]++
			if copies[identity] == 1 && rewrittenThere[identity] {
				continue
			}
			name = "+" + strconv.Itoa(copies[identity]) + " " + identity
		}
		named = append(named, value.Member{Key: name, Value: list[i]})
	}
	return named
}

// reordered reports whether the items that a and b share are in another order.
func reordered(a, b value.Object) bool { return !slices.Equal(sharedNames(a, b), sharedNames(b, a)) }

func sharedNames(a, b value.Object) (names []string) {
	inB := value.NewIndex(b)
	for _, item := range a {
		if inB.Has(item.Key) {
			names = append(names, item.Key)
		}
	}
	return names
}

// interleave returns the names of lead in order. Those that only follow has
// come after the shared item that they follow, and after lead's own additions there.
func interleave(lead, follow value.Object) (names []string) {
	inLead := value.NewIndex(lead)
	var waiting, run []string
	after := map[string][]string{} // has every shared name
	for _, item := range slices.Backward(follow) {
		if inLead.Has(item.Key) {
			slices.Reverse(run)
			after[item.Key], run = run, nil
		} else {
			run = append(run, item.Key)
		}
	}
	slices.Reverse(run)
	waiting = run
	for _, item := range lead {
		if next, shared := after[item.Key]; shared {
			names, waiting = append(names, waiting...), next
		}
		names = append(names, item.Key)
	}
	return append(names, waiting...)
}
