package codec

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// smallExcerpt is the size up to which a part is parsed whole and not divided further.
const smallExcerpt = 1024

// ApplyToTree is Apply for a large, nested YAML file whose list items have
// ids. It finds the changed parts by their indentation, and parses and checks
// only those. A file that cannot be divided so goes to Apply.
func (d *Document) ApplyToTree(set value.Object) (*Document, error) {
	want := d.Fields
	for _, m := range set {
		want = want.With(m.Key, m.Value)
	}
	text := d.Source()
	if len(text) <= smallExcerpt || d.dataSyntax() != YAML || d.odd != nil ||
		!strings.HasSuffix(text, "\n") || strings.Contains(text, "\r") || mayHaveAnchor(text) {
		return d.Apply(Edit{Set: set})
	}
	edited, divided := excerpt{text, 0, 0}.mapping(d.Fields, want)
	if !divided {
		return d.Apply(Edit{Set: set})
	}
	if edited == text {
		return d, nil
	}
	next, err := split(edited, YAML)
	if err == nil {
		next.Fields = want
	}
	return next, err
}

// mayHaveAnchor matters because an anchor lets one part change another.
func mayHaveAnchor(text string) bool {
	for {
		before, after, found := strings.Cut(text, "&")
		if !found {
			return false
		}
		if (before == "" || strings.IndexByte(" \t\n[{,", before[len(before)-1]) >= 0) && !strings.HasPrefix(after, " ") {
			return true
		}
		text = after
	}
}

// excerpt is whole lines that hold a block mapping with its keys at column.
// Its methods return the new lines, and false if they cannot vouch for them.
type excerpt struct {
	text          string
	column, depth int
}

// divide cuts text before each key or dash at column. What comes before the first is the lead.
func divide(text string, column int, atDashes bool) (lead string, entries []string) {
	start, at := -1, 0
	for line := range strings.Lines(text) {
		if len(line) > column+1 && line[column] != ' ' && line[column] != '#' && strings.TrimLeft(line[:column], " ") == "" &&
			strings.HasPrefix(line[column:], "- ") == atDashes {
			if start < 0 {
				lead = text[:at]
			} else {
				entries = append(entries, text[start:at])
			}
			start = at
		}
		at += len(line)
	}
	if start < 0 {
		return text, nil
	}
	return lead, append(entries, text[start:])
}

// isSame is value.Equal, at no cost for a part that an edit has left alone.
func isSame(a, b any) bool {
	x, _ := a.(value.Object)
	y, _ := b.(value.Object)
	return len(x) > 0 && len(x) == len(y) && &x[0] == &y[0] || value.Equal(a, b)
}

func (e excerpt) mapping(old, want value.Object) (string, bool) {
	lead, entries := divide(e.text, e.column, false)
	if len(e.text) <= smallExcerpt || len(old) == 0 || len(entries) != len(old) || len(want) < len(old) ||
		!slices.EqualFunc(old, want[:len(old)], func(a, b value.Member) bool { return a.Key == b.Key }) {
		return e.whole(old, want)
	}
	for i, entry := range entries {
		part, ok := excerpt{entry, e.column, e.depth}, true
		if !strings.HasPrefix(entry[e.column:], old[i].Key+":") {
			return e.whole(old, want)
		} else if i == len(old)-1 && len(want) > len(old) { // new members follow the last
			entries[i], ok = part.whole(old[i:], want[i:])
		} else if !isSame(old[i].Value, want[i].Value) {
			entries[i], ok = part.member(old[i], want[i])
		}
		if !ok {
			return "", false
		}
	}
	return lead + strings.Join(entries, ""), true
}

// member edits an excerpt that holds one.
func (e excerpt) member(old, want value.Member) (string, bool) {
	head := e.text[:e.column] + old.Key + ":\n"
	if below, isBlock := strings.CutPrefix(e.text, head); isBlock && len(below) > smallExcerpt && tree.SameKind(old.Value, want.Value) && tree.Size(want.Value) > 0 {
		column := len(below) - len(strings.TrimLeft(below, " "))
		var edited string
		var ok bool
		if items, isList := old.Value.([]any); isList {
			edited, ok = blockList{e, old.Key, column}.edit(below, items, want.Value.([]any))
		} else {
			edited, ok = excerpt{below, column, e.depth + 1}.mapping(old.Value.(value.Object), want.Value.(value.Object))
		}
		if ok {
			return head + edited, true
		}
	}
	return e.whole(value.Object{old}, value.Object{want})
}

// whole edits the excerpt as a file of its own, once that has read as old.
func (e excerpt) whole(old, want value.Object) (string, bool) {
	indent := strings.Repeat(" ", e.column)
	var own, edited strings.Builder
	for line := range strings.Lines(e.text) {
		rest, isIndented := strings.CutPrefix(line, indent)
		if line != "\n" && (!isIndented || rest == "\n") {
			return "", false
		}
		own.WriteString(rest)
	}
	d, err := parse(own.String(), YAML)
	if err != nil || !value.Equal(d.Fields, old) || checkValue(want, YAML, e.depth) != nil {
		return "", false
	}
	d, err = d.become(want, Edit{})
	if err != nil || !strings.HasSuffix(d.Source(), "\n") {
		return "", false
	}
	for line := range strings.Lines(d.Source()) {
		if line != "\n" {
			edited.WriteString(indent)
		}
		edited.WriteString(line)
	}
	return edited.String(), true
}

// blockList is the list under a key, with its dashes at column.
type blockList struct {
	under  excerpt
	key    string
	column int
}

func (l blockList) edit(text string, old, want []any) (string, bool) {
	lead, items := divide(text, l.column, true)
	key := tree.IdentityKey(old, want)
	if lead != "" || len(items) != len(old) || key == "" {
		return "", false
	}
	oldIDs, wantIDs := tree.Identities(old, key), tree.Identities(want, key)
	if !slices.Equal(oldIDs, wantIDs) && slices.ContainsFunc(items, endsInMargin) { // Apply knows whose those lines are
		return "", false
	}
	places := make(map[string]int, len(old))
	for i, id := range oldIDs {
		places[id] = i
	}
	var edited strings.Builder
	edited.Grow(len(text) + smallExcerpt)
	for j, id := range wantIDs {
		i, kept := places[id]
		item, ok := items[i], true
		if !kept {
			item, ok = l.newItem(items[len(old)-1], old[len(old)-1], want[j])
		} else if !isSame(old[i], want[j]) {
			item, ok = l.changedItem(item, old[i].(value.Object), want[j].(value.Object))
		}
		if !ok {
			return "", false
		}
		edited.WriteString(item)
	}
	return edited.String(), true
}

func endsInMargin(item string) bool {
	last := strings.TrimSpace(item[strings.LastIndexByte(item[:len(item)-1], '\n')+1:])
	return last == "" || last[0] == '#'
}

// newItem is written after a model, whose style it takes.
func (l blockList) newItem(modelText string, model, item any) (string, bool) {
	e := l.under
	e.text = e.text[:e.column] + l.key + ":\n" + modelText
	edited, ok := e.whole(value.Object{{Key: l.key, Value: []any{model}}}, value.Object{{Key: l.key, Value: []any{model, item}}})
	added, keptModel := strings.CutPrefix(edited, e.text)
	return added, ok && keptModel
}

// changedItem takes the dash for a space, which leaves a mapping.
func (l blockList) changedItem(text string, old, want value.Object) (string, bool) {
	const dash = "- "
	column := l.column + len(dash)
	edited, ok := excerpt{text[:l.column] + " " + text[l.column+1:], column, l.under.depth + 2}.mapping(old, want)
	if !ok || len(edited) <= column || strings.TrimLeft(edited[:column], " ") != "" || strings.IndexByte(" #\n", edited[column]) >= 0 {
		return "", false
	}
	return edited[:l.column] + dash + edited[column:], true
}
