package translations

import (
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/history"
)

// pair is a live entry and its translation, if it has one.
type pair struct {
	source, translation *snapshot.Entry
	state               State
	// then is the source's text when a stale translation was last changed.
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
	translated := lastTranslated(v, p.translation)
	was := now
	for was.Seq > translated && was.Prior != nil {
		was = was.Prior
	}
	if was.Blob == now.Blob {
		return p
	}
	p.then, p.err = snapshot.Text(v.State, was)
	if wording(was.Path, p.then) != wording(now.Path, p.source.File.Source()) {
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

// lastTranslated returns the Seq of the last commit that changed the words of a
// translation or of its draft. Publishing a draft does not make it any newer.
func lastTranslated(v *core.View, e *snapshot.Entry) int {
	if r := e.FileRevision(); r != nil && r.Seq == history.Uncommitted {
		return r.Seq
	}
	seq, newest := 0, ""
	for i, r := range v.Revisions(e) {
		file, text, err := v.TextOf(r)
		words := wording(file, text)
		if err != nil || i > 0 && words != newest {
			break
		}
		seq, newest = r.Source.Seq, words
	}
	return seq
}

// wording is what a translator works on: the texts of a file without the
// targets of its links, and without the paths in its front matter. So a move,
// with its redirects and new links, neither makes a translation stale nor fresh.
func wording(file, source string) string {
	doc, err := codec.Parse(file, source)
	if err != nil {
		return source
	}
	var words strings.Builder
	markup.EachText(doc, func(key, text string) {
		if key != "" && markup.IsPath(text) {
			return
		}
		done := 0
		for _, link := range markup.Scan(file, text).Links {
			if link.Start >= done && !strings.Contains(link.In(text), "://") {
				words.WriteString(text[done:link.Start])
				done = link.End
			}
		}
		words.WriteString(text[done:])
		words.WriteByte(0)
	})
	return words.String()
}
