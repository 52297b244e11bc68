package events

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

// digest is the exclusive or of a hash for each live file, so one can be taken out as it was put in.
type digest [sha256.Size]byte

type digestName struct{}

// Digest names the committed live content of a snapshot. It is the same for any
// two that differ only in drafts, trash, private data, hand edits or history.
func Digest(live *snapshot.Snapshot) string {
	s := live.Committed()
	sum := snapshot.Derive(s, digestName{}, func(from *snapshot.Snapshot, sum digest) digest {
		if from == nil || from.Schema != s.Schema {
			return digestOfAll(s)
		}
		paths := map[string]bool{}
		for _, path := range history.Changed(from.State, s.State) {
			paths[path] = true
		}
		for _, change := range snapshot.EntriesChanged(from, s) {
			for _, e := range [...]*snapshot.Entry{change.Old, change.New} {
				if e != nil {
					paths[e.Path] = true
				}
			}
		}
		for path := range paths {
			sum.toggle(from, path)
			sum.toggle(s, path)
		}
		return sum
	})
	return hex.EncodeToString(sum[:])
}

func digestOfAll(s *snapshot.Snapshot) (sum digest) {
	for r := range s.State.Files("") {
		sum.toggle(s, r.Path)
	}
	return sum
}

func (d *digest) toggle(s *snapshot.Snapshot, path string) {
	var shown string
	if e := s.AtFile(path); e != nil {
		shown = liveVersion(e)
	} else if r := s.State.Latest(path); r.Exists() && isLive(core.KindOf(s, path)) {
		shown = path + r.Blob.String()
	}
	if shown != "" {
		hash := sha256.Sum256([]byte(shown))
		subtle.XORBytes(d[:], d[:], hash[:])
	}
}

// liveVersion changes whenever what the site shows of an entry does. It is "" if that is nothing.
func liveVersion(e *snapshot.Entry) string {
	if e == nil || e.Live() == nil {
		return ""
	}
	return fmt.Sprintf("%q %q %q %s %d", e.Path, e.Slug, e.Record.FormerURLs, e.FileRevision().Blob, e.Record.PublishedAt.UnixMilli())
}
