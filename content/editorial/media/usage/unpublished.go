package usage

import (
	"slices"
	"time"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
)

// IsUnpublished reports whether a file is used, and only by drafts, the trash or pages that are withheld at that time.
// A file that nothing uses is published, since links to it may be anywhere.
func IsUnpublished(snap *snapshot.Snapshot, f *media.File, at time.Time) bool {
	s, isUsed := newSearch(snap, f), false
	for m := range named(inEntries(snap), s.names...) {
		if e := s.Entry(m.source); means(snap, m.target, e.Path, f) {
			if m.state == Live && s.Withheld(e, at) == "" {
				return false
			}
			isUsed = true
		}
	}
	if isUsed {
		s.elsewhere()
	}
	return isUsed && len(s.uses) == 0
}

// Published returns the library less what [IsUnpublished]. It reads published texts only if others name a file.
func Published(s *snapshot.Snapshot, at time.Time) (files []*media.File) {
	files = slices.Collect(media.All(s))
	if len(files) == 0 {
		return nil
	}
	isNamed := map[string]bool{}
	for e := range s.Entries() {
		v := versionOf(s, e)
		if s.Withheld(e, at) == "" {
			v.texts = slices.DeleteFunc(v.texts, func(t text) bool { return t.state == Live })
		}
		for _, m := range v.mentions() {
			isNamed[m.name] = true
		}
	}
	return slices.DeleteFunc(files, func(f *media.File) bool {
		return (isNamed[nameIn(f.ID)] || isNamed[nameIn(f.StorageKey)]) && IsUnpublished(s, f, at)
	})
}
