package translations

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/history"
)

// pair is a live entry and its translation, if it has one.
type pair struct {
	source, translation *snapshot.Entry
	state               State
	// then is the source's text that a stale translation renders.
	then string
	err  error
}

func (p pair) judged(v *core.View) pair {
	p.state = Missing
	if p.translation == nil {
		return p
	}
	now := p.source.FileRevision()
	p.state = Current
	if now.Seq <= firstSeq(p.translation) {
		return p
	}
	source := &textHistory{View: v, entry: p.source}
	translated, replacements := lastTranslated(&textHistory{View: v, entry: p.translation}, source)
	was := now
	for was.Seq > translated && was.Prior != nil {
		was = was.Prior
	}
	if was.Blob == now.Blob {
		return p
	}
	p.then, p.err = snapshot.Text(v.State, was)
	rendered, live := source.wording(p.then), source.wording(p.source.File.Source())
	// A replacement keeps a translation as current as it was before.
	for _, seq := range slices.Backward(replacements) {
		if rendered != live && source.wording(source.at(seq-1)) == rendered {
			p.then = source.at(seq)
			rendered = source.wording(p.then)
		}
	}
	if rendered != live {
		p.state = Stale
	}
	return p
}

// firstSeq is the commit that began a translation's file, or 0.
func firstSeq(e *snapshot.Entry) (seq int) {
	for r := e.FileRevision(); r != nil; r = r.Prior {
		seq = r.Seq
	}
	return seq
}

// textHistory is the texts that an entry has had, in its file or its draft.
type textHistory struct {
	*core.View
	entry     *snapshot.Entry
	revisions []snapshot.Revision
}

func (h *textHistory) all() []snapshot.Revision {
	if h.revisions == nil {
		h.revisions = h.Revisions(h.entry)
	}
	return h.revisions
}

// at returns the text after a commit, or "" if there was none or it cannot be read.
func (h *textHistory) at(seq int) string {
	for _, r := range h.all() {
		if r.Source.Seq <= seq {
			_, text, _ := h.TextOf(r)
			return text
		}
	}
	return ""
}

// lastTranslated returns the Seq of the last commit that translated something in a translation
// or its draft, and of the replacements since, newest first. Publishing a draft translates nothing.
func lastTranslated(translation, source *textHistory) (seq int, replacements []int) {
	if r := translation.entry.FileRevision(); r != nil && r.Seq == history.Uncommitted {
		return r.Seq, nil
	}
	var newer snapshot.Revision
	newest := ""
	for i, r := range translation.all() {
		_, text, err := translation.TextOf(r)
		if err != nil {
			break
		}
		words := translation.wording(text)
		if i > 0 && words != newest {
			if !isReplacement(source, newer, words, newest) {
				break
			}
			replacements = append(replacements, seq)
		}
		seq, newest, newer = r.Source.Seq, words, r
	}
	return seq, replacements
}

// isReplacement reports whether a commit only replaced words in a translation: it says
// so, or, as after a squash or a script, it has exchanged the same ones in the source.
func isReplacement(source *textHistory, r snapshot.Revision, before, after string) bool {
	message, _ := source.State.Message(r.Commit) // without it, the words decide
	steps := core.Steps(message)
	if len(steps) > 0 && !slices.ContainsFunc(steps, func(step string) bool { return !strings.HasPrefix(step, entries.ReplaceStep) }) {
		return true
	}
	own := wordsExchanged(before, after)
	sources := wordsExchanged(source.wording(source.at(r.Source.Seq-1)), source.wording(source.at(r.Source.Seq)))
	for word, count := range own {
		if count*sources[word] <= 0 {
			return false
		}
	}
	return len(own) > 0
}

// wordsExchanged says how many more times each word is in after than in before, where that is not 0.
func wordsExchanged(before, after string) map[string]int {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	counts := map[string]int{}
	for word := range strings.FieldsFuncSeq(before, isGap) {
		counts[word]--
	}
	for word := range strings.FieldsFuncSeq(after, isGap) {
		counts[word]++
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}

// wording is what a translator works on: the texts of a file without the
// targets of its links, and without the paths in its front matter. So a move,
// with its redirects and new links, neither makes a translation stale nor fresh.
func (h *textHistory) wording(source string) string {
	doc, err := codec.Parse(h.entry.Path, source)
	if err != nil {
		return source
	}
	dialect, c := h.Generator.Dialect(h.entry.Path), h.Collection(h.entry.Collection)
	var words strings.Builder
	markup.EachText(doc, func(key, text string) {
		if key != "" && (markup.IsPath(text) || entries.IsOwnAddress(h.Snapshot, c, key)) {
			return
		}
		var targets []markup.Edit
		for _, link := range markup.Scan(dialect, text).Links {
			target, origin := link.In(text), h.Generator.Origin
			if !strings.Contains(target, "://") || origin != "" && strings.HasPrefix(target, origin+"/") {
				targets = append(targets, markup.Edit{Span: link.Span})
			}
		}
		words.WriteString(markup.Splice(text, targets))
		words.WriteByte(0)
	})
	return words.String()
}
