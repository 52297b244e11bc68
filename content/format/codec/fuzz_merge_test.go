package codec_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

func FuzzMergeLines(f *testing.F) {
	f.Add("a\nb\nc\nd\n", "A\nb\nc\nd\n", "a\nb\nd\ne\n")
	f.Add("a\n\na\n\n", "a\n\nb\n\na\n\n", "a\n\n")
	f.Add("a\nb", "a\nB", "a\nb\nc\n")
	f.Add("a\r\nb\r\n", "b\r\n", "a\r\nb")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		for _, sides := range [][2]string{{ours, base}, {base, ours}, {ours, ours}} {
			if merged, clean := codec.MergeLines(base, sides[0], sides[1]); merged != ours || !clean {
				t.Fatalf("one edit of %q into %q gave %q", base, ours, merged)
			}
		}
		merged, clean := codec.MergeLines(base, ours, theirs)
		if swapped, alsoClean := codec.MergeLines(base, theirs, ours); clean != alsoClean || clean && swapped != merged {
			t.Fatalf("the order of the sides matters: %q (%v) and %q (%v)", merged, clean, swapped, alsoClean)
		}
		split := func(text string) []string { return slices.Collect(strings.Lines(text)) }
		old, sent, got := split(base), slices.Concat(split(ours), split(theirs)), split(merged)
		for _, line := range got {
			if !slices.Contains(sent, line) {
				t.Fatalf("%q has the line %q, which neither side has", merged, line)
			}
		}
		for _, line := range sent {
			if clean && !slices.Contains(old, line) && !slices.Contains(got, line) {
				t.Fatalf("%q lacks the new line %q", merged, line)
			}
		}
	})
}

func FuzzMerge(f *testing.F) {
	f.Add("---\na: 1\nb: [x, y]\nc: {d: 1}\n---\none\ntwo\n", "---\na: 2 # why\nb: [x, y, z]\nc: {d: 1}\n---\nOne\ntwo\n", "---\na: 1\nb: [y]\ne: 2026-03-01\n---\none\ntwo\nthree\n")
	f.Add("+++\na = 1\n[[l]]\nid = 1\n+++\n", "+++\na = 1\n[[l]]\nid = 1\nt = 'x'\n[[l]]\nid = 2\n+++\n", "{\"a\": 3, \"l\": [{\"id\": 3}, {\"id\": 1}]}\n")
	f.Add("text\n", "---\na: |\n  b\n---\ntext\n", "text\r\nmore\r\n")
	f.Fuzz(func(t *testing.T, baseText, oursText, theirsText string) {
		base, baseErr := codec.Parse("a.md", baseText)
		ours, oursErr := codec.Parse("a.md", oursText)
		theirs, theirsErr := codec.Parse("a.md", theirsText)
		if errors.Join(baseErr, oursErr, theirsErr) != nil {
			return
		}
		merged, clashes, err := codec.Merge(base, ours, theirs)
		if _, refused := errors.AsType[*codec.EditError](err); refused {
			return
		}
		merged = parse(t, "a.md", merged.Source())
		only := func(d *codec.Document, key string) any {
			return slices.DeleteFunc(slices.Clone(d.Fields), func(m value.Member) bool { return m.Key != key })
		}
		// stands checks a part that at most one side has changed, and reports whether it is one.
		stands := func(name string, was, o, th, got any) bool {
			if value.Equal(o, was) {
				o = th
			} else if !value.Equal(th, was) && !value.Equal(th, o) {
				return false
			}
			if !value.Equal(got, o) {
				t.Fatalf("%q is %s, want %s, in %q", name, show(got), show(o), merged.Source())
			}
			return true
		}
		isEasy := stands("the body", base.Body(), ours.Body(), theirs.Body(), merged.Body())
		for _, m := range slices.Concat(base.Fields, ours.Fields, theirs.Fields, merged.Fields) {
			isEasy = stands(m.Key, only(base, m.Key), only(ours, m.Key), only(theirs, m.Key), only(merged, m.Key)) && isEasy
		}
		if isEasy && len(clashes) > 0 {
			t.Fatalf("clashes where the sides changed different things: %v", clashes)
		}
	})
}

func FuzzDiffApplies(f *testing.F) {
	f.Add("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk", "A\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n")
	f.Add("", "@@ -1 +1 @@\n\\ x\r\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		if diff := codec.Diff("a", "a", before, after); !strings.Contains(before+after, "\x00") {
			wantText(t, patch(t, before, diff), after)
		}
	})
}

// patch applies a unified diff of one file.
func patch(t *testing.T, text, diff string) string {
	old, done := slices.Collect(strings.Lines(text)), 0
	var out strings.Builder
	lines := slices.Collect(strings.Lines(diff))
	const headerLines = 3
	for i := headerLines; i < len(lines); i++ {
		sign, line := lines[i][0], lines[i][1:]
		if i+1 < len(lines) && lines[i+1][0] == '\\' {
			line, i = strings.TrimSuffix(line, "\n"), i+1
		}
		switch sign {
		case '@':
			number, length, _ := strings.Cut(strings.Fields(line)[1][1:], ",")
			start, _ := strconv.Atoi(number)
			if length != "0" {
				start--
			}
			out.WriteString(strings.Join(old[done:start], ""))
			done = start
		case '+':
			out.WriteString(line)
		default:
			wantText(t, line, old[done])
			if done++; sign == ' ' {
				out.WriteString(line)
			}
		}
	}
	return out.String() + strings.Join(old[done:], "")
}
