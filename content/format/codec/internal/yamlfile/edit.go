package yamlfile

import (
	"errors"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Edit returns text with the least change that makes it hold want. Dates under
// the top-level keys in dates are written bare. Anchors are not followed, so
// the caller must check what the result holds.
func Edit(text string, want value.Object, dates map[string]bool) (string, error) {
	e := editor{text: text, dates: dates}
	edited, err := e.edit(want)
	// A block scalar is the one value that its surroundings can change: it takes
	// in a deeper comment below it, and the newline that a text may lack.
	unterminated := text != "" && !strings.HasSuffix(text, "\n")
	if err == nil && unterminated && !holds(edited, want) {
		e = editor{text: text + "\n", dates: dates}
		edited, err = e.edit(want)
	}
	if err == nil && e.wroteBlockScalar && !holds(edited, want) {
		e = editor{text: e.text, dates: dates, avoidBlockScalars: true}
		return e.edit(want)
	}
	return edited, err
}

func holds(text string, want value.Object) bool {
	file, err := Read(text)
	got, _ := file.Root.Value.(value.Object)
	return err == nil && value.Equal(got, want)
}

var rootTag = regexp.MustCompile(`(?m)^(?:---)?[ \t]*(?:&\S+[ \t]+)?!`)

type editor struct {
	text  string
	dates map[string]bool
	root  *tree.Node
	known *habits

	avoidBlockScalars, wroteBlockScalar bool
}

func (e *editor) edit(want value.Object) (string, error) {
	file, placed, err := read(e.text)
	if err != nil {
		return "", err
	}
	if !placed {
		return "", errors.New("its YAML has line breaks other than LF and CRLF, or another form that cannot be edited in place; tidy it by hand")
	}
	root := &file.Root
	e.root = root
	switch {
	case root.Style == tree.Block:
		from, to := tree.LineStart(e.text, root.Start), e.endOfComments(root.End)
		block := e.block(root, from, to, want, manner{})
		if len(want) == 0 && rootTag.MatchString(e.text[:from]) { // which must go on being that of a mapping
			block = strings.TrimLeft(block+"\n{}", "\n")
		}
		if block == "" {
			to = min(to+1, len(e.text))
		}
		return e.text[:from] + block + e.text[to:], nil
	case len(root.Entries) > 0:
		return e.text[:root.Start] + e.flow(root, want, manner{}) + e.text[root.End:], nil
	default:
		return e.fill(want), nil
	}
}

// endOfComments returns the end of the last comment line that follows at, or of at's own line.
func (e *editor) endOfComments(at int) int {
	end := tree.LineEnd(e.text, at)
	comments := strings.TrimRight(e.text[end:tree.SkipBlank(e.text, end)], " \t\n")
	return tree.LineEnd(e.text, end+len(comments))
}

// fill adds want to a text that holds nothing: comments at most, or {} or null.
func (e *editor) fill(want value.Object) string {
	before, after := e.text[:e.root.Start], e.text[e.root.End:]
	if e.root.Start == e.root.End {
		end := tree.SkipBlank(e.text, e.root.End)
		before, after = e.text[:end], e.text[end:]
	} else {
		after = strings.TrimPrefix(after, "\n")
	}
	var out strings.Builder
	out.WriteString(before)
	if before != "" && !strings.HasSuffix(before, "\n") {
		out.WriteByte('\n')
	}
	for _, m := range want {
		out.WriteString(e.newEntry(m.Key, m.Value, place{manner: manner{date: e.dates[m.Key]}}) + "\n")
	}
	return out.String() + after
}

// mannerOf is the manner of the entry that step makes in n, which has the manner m.
func (e *editor) mannerOf(n *tree.Node, step tree.Step, m manner) manner {
	like := tree.Model(n)
	if step.From != tree.New {
		like = &n.Entries[step.From].Node
	}
	m = m.inner(n.Value, like)
	m.date = m.date || n == e.root && e.dates[step.Key]
	return m
}

// flow returns the new text of a node that is, or is between, brackets.
func (e *editor) flow(n *tree.Node, want any, m manner) string {
	m.inFlow = true
	if n.Style != tree.Bracketed || !tree.SameKind(n.Value, want) {
		return inline(want, m)
	}
	_, isList := want.([]any)
	return tree.Rebracket(e.text, n, tree.Plan(n, want), " ", func(step tree.Step) string {
		inner := e.mannerOf(n, step, m)
		if step.From != tree.New {
			old := &n.Entries[step.From]
			if value.Equal(old.Value, step.Value) {
				return e.text[old.Lead:old.End]
			}
			if _, typed := e.properties(max(old.Lead, old.Mark), old.Start); !typed && old.Start < old.End {
				return e.text[old.Lead:old.Start] + e.flow(&old.Node, step.Value, inner)
			}
		}
		if isList {
			return inline(step.Value, inner)
		}
		return inlineMember(step.Key, step.Value, inner)
	})
}

// properties returns the anchor and custom tag in text[from:to], each after a
// space, and whether there is a standard tag, which would retype a new value.
func (e *editor) properties(from, to int) (kept string, typed bool) {
	c := cursor{text: e.text[:to], at: from}
	for property := c.property(); property != ""; property = c.property() {
		if strings.HasPrefix(property, "!!") {
			typed = true
		} else {
			kept += " " + property
		}
	}
	return kept, typed
}
