package richtext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// caution is how much of a passage's readability is given up so that it reads
// back right. It rises each time the whole document does not.
type caution int

const (
	trusting  caution = iota
	spaced            // blank lines part it from new neighbours
	respelled         // its old bytes are not used
	opaque            // it is only a comment
)

// maxRepairs bounds how often a document is written again for the sake of one passage.
const maxRepairs = 48

// writer writes one version of a document.
type writer struct {
	previous    string
	old         []passage
	definitions *definitions
	newline     string

	out  strings.Builder
	open nesting
	last written
}

// written is a draft and the text chosen for it.
type written struct {
	draft
	at         position
	text       string
	isVerbatim bool // text is the bytes of its origin
}

// write checks each passage on its own as it goes, and then the whole, because neighbours can run together.
func write(blocks []value.Object, previous string, old []passage) (string, error) {
	drafts := splitDrafts(blocks)
	matchDrafts(drafts, old)
	definitions := readDefinitions(definitionsIn(blocks))
	for repairs := 0; ; repairs++ {
		w := writer{previous: previous, old: old, definitions: definitions, newline: newlineOf(previous)}
		markdown, err := w.writeAll(drafts)
		if err != nil {
			return "", err
		}
		misread := firstMisread(drafts, readBlocks(markdown))
		if misread < 0 || !raiseCaution(drafts, misread, repairs >= maxRepairs) {
			return markdown, nil
		}
	}
}

func definitionsIn(blocks []value.Object) string {
	var text strings.Builder
	for _, block := range blocks {
		if source := block.String("markdown"); typeOf(block) == typeMarkdown && strings.HasPrefix(source, "[") {
			text.WriteString(source + "\n\n")
		}
	}
	return text.String()
}

func newlineOf(text string) string {
	if line, _, ok := strings.Cut(text, "\n"); ok && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

// firstMisread returns the index of the first draft that blocks do not bear out, or -1.
func firstMisread(drafts []draft, blocks []value.Object) int {
	for i, d := range drafts {
		if len(blocks) < len(d.blocks) || !slices.EqualFunc(d.blocks, blocks[:len(d.blocks)], sameBlock) {
			return i
		}
		blocks = blocks[len(d.blocks):]
	}
	if len(blocks) > 0 {
		return len(drafts) - 1
	}
	return -1
}

// raiseCaution raises it for the misread draft or, failing that, the nearest
// before it; with onward set, for all after it too. It reports whether any rose.
func raiseCaution(drafts []draft, misread int, onward bool) bool {
	for misread >= 0 && drafts[misread].caution == opaque {
		misread--
	}
	if misread < 0 {
		return false
	}
	if !onward {
		drafts = drafts[:misread+1]
	}
	for i := misread; i < len(drafts); i++ {
		drafts[i].caution = min(drafts[i].caution+1, opaque)
	}
	return true
}

func (w *writer) writeAll(drafts []draft) (string, error) {
	if len(drafts) == 0 {
		return "", nil
	}
	if len(w.old) > 0 {
		w.out.WriteString(w.previous[:w.old[0].start])
	}
	index := 0
	for i, d := range drafts {
		var model nesting
		if next := successor(drafts, i); next < len(w.old) {
			model = w.old[next].around
		}
		if err := w.writeDraft(d, model); err != nil {
			return "", fmt.Errorf("block %d: %w", index, err)
		}
		index += len(d.blocks)
	}
	tail := w.newline
	if last := len(w.old) - 1; last >= 0 && w.last.origin == last && strings.HasSuffix(w.previous[w.old[last].end:], "\n") {
		tail = w.previous[w.old[last].end:]
	}
	return w.out.String() + tail, nil
}

func (w *writer) writeDraft(d draft, model nesting) error {
	next, ok := w.visibleForm(d, findPosition(w.open, d.blocks[0], model))
	if !ok && len(d.blocks) > 1 {
		for i := range d.blocks {
			if err := w.writeDraft(draft{blocks: d.blocks[i : i+1], origin: -1, caution: d.caution}, model); err != nil {
				return err
			}
		}
		return nil
	}
	if !ok {
		comment, err := encodeComment(blockComment, withoutKeys(d.blocks[0]))
		if err != nil {
			return err
		}
		if d.caution == opaque {
			next.at = position{}
		}
		next.text = next.at.around.wrap(comment, next.at.opens)
	}
	if !next.isVerbatim {
		next.text = strings.ReplaceAll(next.text, "\n", w.newline)
	}
	if w.last.blocks != nil {
		w.out.WriteString(w.gapBefore(next))
	}
	w.out.WriteString(next.text)
	w.open, w.last = next.at.around, next
	return nil
}

// follows reports whether the origin of d came right after that of the last passage written.
func (w *writer) follows(d draft) bool {
	if w.last.blocks == nil {
		return d.origin == 0
	}
	return w.last.origin >= 0 && d.origin == w.last.origin+1
}

// gapBefore returns the line breaks that part next from the last passage.
func (w *writer) gapBefore(next written) string {
	isTrusted := next.caution == trusting && w.last.caution == trusting
	if w.follows(next.draft) {
		gap := w.previous[w.old[w.last.origin].end:w.old[next.origin].start]
		if next.isVerbatim && w.last.isVerbatim || isTrusted && gap != "" {
			return gap
		}
	}
	// A blank line would end an item that is still empty.
	fillsItem := w.last.at.opens && next.at.shared == len(w.open) && strings.Trim(w.last.text, "> -+*.)0123456789") == ""
	if fillsItem || isTrusted && next.at.isTight() {
		return w.newline
	}
	return strings.ReplaceAll(next.at.around[:next.at.shared].blankLine(), "\n", w.newline)
}
