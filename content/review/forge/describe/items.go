package describe

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/format/codec"
)

const (
	// maxInline is the longest value, in characters, that is shown beside the other.
	maxInline = 80
	// maxDiff is the most bytes that one field's diff takes: the forge shows the files in full.
	maxDiff = 12 << 10
	leftOut = "_The rest is in the diff of the files._\n\n"
)

// changes names as many items as fit in half of size, and shares the rest among
// them, so that one long rewrite does not crowd out the small edits after it.
func changes(items []Item, size int) string {
	if len(items) == 0 {
		return ""
	}
	// What fits no group is what a cut must spare.
	items = slices.Concat(
		slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Grouped }),
		slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !item.Grouped }))
	var headings []string
	for _, item := range items {
		headings = append(headings, "### "+headline(item)+"\n\n")
	}
	size -= noteSize
	headings = fitting(headings, size/2)
	details, bySize := make([]string, len(headings)), make([]int, len(headings))
	for i, heading := range headings {
		details[i], bySize[i] = detail(items[i], size), i
		size -= len(heading)
	}
	slices.SortStableFunc(bySize, func(a, b int) int { return len(details[a]) - len(details[b]) })
	for done, i := range bySize {
		if share := size / (len(bySize) - done); len(details[i]) > share {
			details[i] = detail(items[i], share)
		}
		size -= len(details[i])
	}
	var out strings.Builder
	out.WriteString("## What changed\n\n")
	for i, heading := range headings {
		out.WriteString(heading + details[i])
	}
	if more := len(items) - len(headings); more > 0 {
		fmt.Fprintf(&out, "_And %d more, in the diff of the files._\n", more)
	}
	return out.String()
}

func headline(item Item) string {
	text := phrase(string(item.Action), maxPhrase) + " " + code(item.Name)
	if item.From != "" {
		text += " from " + code(item.From)
	}
	if item.Title != "" {
		text += ": " + phrase(item.Title, maxPhrase)
	}
	if item.Note != "" {
		text += " (" + phrase(item.Note, maxPhrase) + ")"
	}
	return text
}

// detail gives an item's short values and then its diffs, in at most size bytes.
func detail(item Item, size int) string {
	size -= len(leftOut) + 1
	if size < 0 {
		return ""
	}
	var values []string
	for _, edit := range item.Navigation {
		values = append(values, "- "+phrase(edit, 2*maxPhrase)+"\n")
	}
	var long []Field
	for _, f := range item.Fields {
		switch {
		case f.Before == f.After, f.Part == Bookkeeping:
		case f.Name != "" && isShort(f.Before) && isShort(f.After):
			values = append(values, "- "+fieldName(f)+": "+value(f.Before)+" → "+value(f.After)+"\n")
		default:
			long = append(long, f)
		}
	}
	shown := fitting(values, size)
	text, whole := strings.Join(shown, ""), len(shown) == len(values)
	if text != "" {
		text += "\n"
	}
	for _, f := range long {
		block, complete := diff(f, min(size-len(text), maxDiff))
		text, whole = text+block, whole && complete
	}
	if !whole {
		text += leftOut
	}
	return text
}

func fieldName(f Field) string { return strings.TrimSpace(code(f.Name) + " " + f.Part.Label()) }

func isShort(text string) bool {
	return utf8.RuneCountInString(text) <= maxInline && !strings.Contains(text, "\n")
}

func value(text string) string {
	if text == "" {
		return "_none_"
	}
	return code(text)
}

// diff is a fenced block of at most size bytes. Each of its lines starts with a
// diff's mark, so none can be a GitLab quick action even if the fence were missed.
func diff(f Field, size int) (block string, complete bool) {
	name := ""
	if f.Name != "" {
		name = fieldName(f) + "\n\n"
	}
	unified := codec.Diff("text", "text", asLines(f.Before), asLines(f.After))
	start := strings.Index(unified, "\n@@")
	if start < 0 { // It is binary, or only its line ends differ.
		return "", false
	}
	var lines []string
	complete = true
	for line := range strings.Lines(unified[start+1:]) {
		line = strings.TrimSuffix(line, "\n")
		short := cut(line, maxParagraph)
		lines, complete = append(lines, literal(short)+"\n"), complete && short == line
	}
	fence := fenceFor(strings.Join(fitting(lines, size), ""), 3)
	opening, closing := name+fence+"diff\n", fence+"\n\n"
	shown := fitting(lines, size-len(opening)-len(closing))
	if len(shown) < 2 { // The first line only says where.
		return "", false
	}
	return opening + strings.Join(shown, "") + closing, complete && len(shown) == len(lines)
}

func asLines(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}
