package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/forge/describe"
)

const (
	// maxGroupText is the longest text, in bytes, that a group tells. A longer one has to be read in its place.
	maxGroupText = 300
	// minAloneWords is how many words an insertion or a removal needs to mean the same wherever it is.
	minAloneWords = 3
)

// repeatsIn returns the replacements that are made in more than one item, with the edits that make them.
func repeatsIn(all []itemEdits) map[describe.Group][]member {
	votes := map[describe.Group]int{}
	for _, item := range all {
		for _, edit := range item.edits {
			for _, group := range readingsOf(edit) {
				votes[group]++
			}
		}
	}
	members := map[describe.Group][]member{}
	for i, item := range all {
		for j, edit := range item.edits {
			if readings := readingsOf(edit); len(readings) > 0 {
				best := slices.MaxFunc(readings, func(a, b describe.Group) int { return cmp.Compare(votes[a], votes[b]) })
				members[best] = append(members[best], member{item: i, edit: j, count: 1})
			}
		}
	}
	foldInto(members, all)
	for _, of := range members {
		countLabelsApart(of, all)
	}
	maps.DeleteFunc(members, func(_ describe.Group, of []member) bool {
		return !slices.ContainsFunc(of, func(m member) bool { return m.item != of[0].item })
	})
	return members
}

// countLabelsApart counts edits of labels as links that followed, unless they are all that a group has.
func countLabelsApart(group []member, all []itemEdits) {
	isOfLabel := func(m member) bool { return all[m.item].edits[m.edit].isOfLabel }
	if !slices.ContainsFunc(group, func(m member) bool { return !isOfLabel(m) }) {
		return
	}
	for i, m := range group {
		if isOfLabel(m) {
			group[i].count, group[i].linked = 0, m.count
		}
	}
}

// isInLabel reports whether an edit is within the label of [text][label] or [label]: address, which no reader sees.
// A replacement takes such a label along with the link's words, and does not count it.
func isInLabel(text string, edit worddiff.Edit) bool {
	const maxLabel, marks = 999, "[]\n"
	left, right := text[max(0, edit.At-maxLabel):edit.At], text[edit.At:min(len(text), edit.At+maxLabel)]
	open, end := strings.LastIndexAny(left, marks), strings.IndexAny(right, marks)
	if open < 0 || end < 0 || left[open] != '[' || right[end] != ']' {
		return false
	}
	startsLine := strings.TrimSpace(left[strings.LastIndexByte(left, '\n')+1:open]) == ""
	return strings.HasSuffix(left[:open], "]") || startsLine && strings.HasPrefix(right[end:], "]:")
}

// readingsOf returns the replacements that an edit could be. A word that is put
// in or taken out means something else in each place, so it goes with a neighbour.
func readingsOf(edit Edit) (readings []describe.Group) {
	replacement := func(before, after string) describe.Group { return describe.Group{Before: before, After: after} }
	switch {
	case max(len(edit.Removed), len(edit.Added)) > maxGroupText:
		return nil
	case edit.isWhole:
		return []describe.Group{{Field: edit.Field, Before: edit.Removed, After: edit.Added}}
	case edit.Removed != "" && edit.Added != "":
		return []describe.Group{replacement(edit.Removed, edit.Added)}
	}
	if left := worddiff.Words(edit.Left); len(left) > 0 {
		word := left[len(left)-1]
		readings = append(readings, replacement(word+edit.Removed, word+edit.Added))
	}
	text, right := edit.Removed+edit.Added, edit.Right
	if strings.HasPrefix(text, " ") && strings.HasPrefix(right, " ") { // " new" before " word" is "new " before "word"
		text, right = text[1:]+" ", right[1:]
	}
	oriented := func(without, with string) describe.Group {
		if edit.Added == "" {
			return replacement(with, without)
		}
		return replacement(without, with)
	}
	if right := worddiff.Words(right); len(right) > 0 {
		readings = append(readings, oriented(right[0], text+right[0]))
	}
	if len(strings.Fields(text)) >= minAloneWords || strings.Contains(text, "\n") && strings.TrimSpace(text) != "" {
		readings = append(readings, oriented("", strings.TrimSpace(text)))
	}
	return readings
}

// foldInto gives a common replacement the edits that are it under another
// guise: within a longer word, or twice in a row.
func foldInto(members map[describe.Group][]member, all []itemEdits) {
	bySize := slices.SortedFunc(maps.Keys(members), func(a, b describe.Group) int {
		return cmp.Or(cmp.Compare(len(members[b]), len(members[a])), cmp.Compare(a.Before, b.Before), cmp.Compare(a.After, b.After))
	})
	for i, common := range bySize[:min(len(bySize), maxGroups)] {
		if len(members[common]) < 2 || common.Before == "" || common.Field != "" {
			continue
		}
		for _, rare := range bySize[i+1:] {
			members[rare] = slices.DeleteFunc(members[rare], func(m member) bool {
				m.count = timesIn(all[m.item].edits[m.edit], common)
				if m.count > 0 {
					members[common] = append(members[common], m)
				}
				return m.count > 0
			})
		}
	}
}

// timesIn counts how often a replacement was made in an edit, if that is all that the edit is.
func timesIn(edit Edit, replacement describe.Group) int {
	if edit.isWhole || !strings.Contains(edit.Left+edit.Added+edit.Right, replacement.After) {
		return 0
	}
	before, after := edit.Removed, edit.Added
	for left := worddiff.Words(edit.Left); ; left = left[:len(left)-1] {
		if strings.ReplaceAll(before, replacement.Before, replacement.After) == after {
			return strings.Count(before, replacement.Before)
		}
		if len(left) == 0 || len(before) > len(edit.Removed)+len(replacement.Before) {
			return 0
		}
		before, after = left[len(left)-1]+before, left[len(left)-1]+after
	}
}
