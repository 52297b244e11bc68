package richtext

import (
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/schema/value"
)

var delimiters = map[string]string{markStrong: "**", markEm: "*", markStrike: "~~"}

// run is a stretch of a block with one set of visible marks.
type run struct {
	kind  tokenKind // textToken, codeToken or sourceToken
	text  string
	marks []string
}

// isSpace matters because emphasis can neither begin nor end on white space.
func (r run) isSpace() bool { return r.kind != codeToken && strings.TrimSpace(r.text) == "" }

func linksOf(holder value.Object) map[string]linkTarget {
	links := map[string]linkTarget{}
	for _, def := range objectsAt(holder, "markDefs") {
		if target, ok := targetOf(def); ok {
			links[def.String("_key")] = target
		}
	}
	return links
}

func isVisibleMark(mark string, links map[string]linkTarget) bool {
	_, isLink := links[mark]
	return isLink || mark == markCode || delimiters[mark] != ""
}

// inlineSource returns the Markdown for an inline object, or "" if it has none.
func inlineSource(child value.Object) string {
	switch typeOf(child) {
	case typeMarkdown:
		return child.String("markdown")
	case typeImage:
		return renderImage(child)
	default:
		return ""
	}
}

func (r renderer) runsOf(holder value.Object, links map[string]linkTarget) []run {
	var runs []run
	for _, child := range objectsAt(holder, partsKey(holder)) {
		marks := r.enclosingMarks(child, links)
		text := child.String("text")
		switch {
		case typeOf(child) != typeSpan:
			if r.spelling != unmarked {
				runs = append(runs, run{sourceToken, inlineSource(child), marks})
			}
		case slices.Contains(marksOf(child), markCode) && !strings.ContainsFunc(text, needsEntity):
			runs = append(runs, run{codeToken, text, marks})
		default:
			start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
			end := start + len(strings.TrimSpace(text))
			runs = append(runs, run{textToken, text[:start], marks}, run{textToken, text[start:end], marks}, run{textToken, text[end:], marks})
		}
	}
	return slices.DeleteFunc(runs, func(r run) bool { return r.text == "" })
}

// enclosingMarks returns the emphasis on a child and its first link, since links do not nest.
func (r renderer) enclosingMarks(child value.Object, links map[string]linkTarget) []string {
	var marks []string
	isLinked := false
	for _, mark := range marksOf(child) {
		_, isLink := links[mark]
		if isLink && !isLinked || delimiters[mark] != "" && r.spelling != unmarked {
			marks, isLinked = append(marks, mark), isLinked || isLink
		}
	}
	return marks
}

// stayingOpen counts the open marks, from the outermost, that go on around the first of runs.
func stayingOpen(open []string, runs []run) int {
	covered := func(r run) int {
		count := 0
		for count < len(open) && slices.Contains(r.marks, open[count]) {
			count++
		}
		return count
	}
	count, onward := covered(runs[0]), len(open)
	for i, r := range runs {
		onward = min(onward, covered(r))
		if !r.isSpace() {
			break
		}
		if i == len(runs)-1 || i == maxLookahead {
			onward = 0
			break
		}
	}
	for count > onward && delimiters[open[count-1]] != "" {
		count--
	}
	return count
}

// maxLookahead bounds how many runs are consulted to place one mark.
const maxLookahead = 64

// opening returns the marks that begin at the first of runs, with the one that lasts longest outermost.
func opening(open []string, runs []run) []string {
	marks := slices.DeleteFunc(slices.Clone(runs[0].marks), func(mark string) bool {
		return slices.Contains(open, mark) || runs[0].isSpace() && delimiters[mark] != ""
	})
	reach := func(mark string) int {
		count := 0
		for count < min(len(runs), maxLookahead) && slices.Contains(runs[count].marks, mark) {
			count++
		}
		return count
	}
	slices.SortStableFunc(marks, func(a, b string) int { return reach(b) - reach(a) })
	return marks
}
