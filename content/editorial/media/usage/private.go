package usage

import (
	"slices"
	"strings"
	"unicode"

	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
)

// Documents and the objects in buckets keep a file from being deleted. They are no part of the
// site, so they have an index of their own and no say in whether a file is published.

type privateIndexName struct{ documents, storage string }

func inPrivateFiles(s *snapshot.Snapshot) sorted.Set[mention] {
	name := privateIndexName{s.Config.Folders.Documents + "/", s.Config.Folders.Storage + "/"}
	return snapshot.Derive(s, name, func(from *snapshot.Snapshot, was sorted.Set[mention]) sorted.Set[mention] {
		changed := slices.Concat(s.ChangedUnder(from, name.documents), s.ChangedUnder(from, name.storage))
		mentionsAt := func(at *snapshot.Snapshot) []mention {
			if at == nil {
				return nil
			}
			return slices.Concat(parallel.Map(changed, func(file string) []mention { return readPrivate(at, file) })...)
		}
		return was.Changed(mentionsAt(from), mentionsAt(s))
	})
}

// readPrivate finds nothing in a file that is neither a document nor an object of text.
func readPrivate(s *snapshot.Snapshot, file string) []mention {
	switch kind := core.KindOf(s, file); {
	case kind == core.DocumentKind && s.State.Latest(file).Exists():
		return readSource(s, file)
	case kind == core.ObjectKind:
		text := core.PlainText(s.State, file)
		f := finder{source: file, state: Live, found: mentionsInText(file, text)}
		isGap := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }
		for word := range strings.FieldsFuncSeq(text, isGap) {
			if len(word) == ulid.EncodedSize { // an id
				f.add("", word)
			}
		}
		return f.found
	}
	return nil
}
