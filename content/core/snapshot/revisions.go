package snapshot

import (
	"cmp"
	"slices"
	"time"

	"github.com/galley-cms/galley/repo/history"
)

// revisions holds the latest revision of each of an entry's files. All but
// file may be removals, which still lead to the past.
type revisions struct{ file, record, draft, trash *history.Revision }

func (r revisions) all() []*history.Revision {
	return []*history.Revision{r.file, r.record, r.draft, r.trash}
}

// trail returns all revisions of the entry's files, oldest first.
func (e *Entry) trail(state *history.State) []*history.Revision {
	var trail []*history.Revision
	for _, r := range [...]*history.Revision{e.revisions.record, e.revisions.draft, e.revisions.trash} {
		for ; r != nil; r = r.Before {
			trail = append(trail, r)
		}
	}
	born := 0 // what was at its paths before Galley created the entry is another's
	var recordSeqs []int
	for r := e.revisions.record; r != nil; r = r.Before {
		recordSeqs = append(recordSeqs, r.Seq)
		if e.Record.Owner != "" {
			born = r.Seq
		}
	}
	addLineage := func(r *history.Revision) {
		for ; r != nil && r.Seq >= born; r = r.Prior {
			trail = append(trail, r)
		}
	}
	addLineage(e.revisions.file)
	// The record changes whenever Galley takes the entry's file away.
	if len(recordSeqs) > 1 || (e.HasRecord() && born == 0) {
		for _, path := range append([]string{e.Record.Path}, e.Record.FormerPaths...) {
			for r := state.Latest(path); r != nil; r = r.Before {
				if !r.Exists() && slices.Contains(recordSeqs, r.Seq) {
					addLineage(r.Before)
				}
			}
		}
	}
	slices.SortFunc(trail, func(a, b *history.Revision) int {
		return cmp.Or(cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.Path, b.Path))
	})
	return slices.Compact(trail)
}

// date sets what history says of the entry.
func (e *Entry) date(state *history.State) {
	trail := e.trail(state)
	seq := 0
	for _, r := range trail {
		if r.Seq != seq && r.Seq != history.Uncommitted {
			seq, e.Version = r.Seq, e.Version+1
		}
	}
	e.CreatedAt = e.Record.CreatedAt
	if e.CreatedAt.IsZero() {
		e.CreatedAt = trail[0].Commit.Time
	}
	e.UpdatedAt = e.sinceCreation(trail[len(trail)-1])
}

// sinceCreation returns the time of a commit, which is in whole seconds and so may seem to be before the record's.
func (e *Entry) sinceCreation(r *history.Revision) time.Time {
	if r.Commit.Time.Before(e.CreatedAt) {
		return e.CreatedAt
	}
	return r.Commit.Time
}

// Revision is an entry as one commit left it.
type Revision struct {
	Commit *history.Commit
	// Source holds its text: the entry's file, or else an Envelope.
	Source *history.Revision
}

// Revisions returns the entry's commits, newest first.
func (s *Snapshot) Revisions(e *Entry) []Revision {
	var list []Revision
	var now revisions
	trail := e.trail(s.State)
	for i, r := range trail {
		switch {
		case Drafts.ID(r.Path) != "":
			now.draft = r
		case Trash.ID(r.Path) != "":
			now.trash = r
		case Records.ID(r.Path) == "":
			now.file = r
		}
		if r.Seq == history.Uncommitted || (i+1 < len(trail) && trail[i+1].Seq == r.Seq) {
			continue
		}
		source := now.file
		if now.trash.Exists() {
			source = now.trash
		} else if now.draft.Exists() && (now.file == nil || now.file.Seq < r.Seq) {
			source = now.draft
		}
		if source != nil {
			list = append(list, Revision{r.Commit, source})
		}
	}
	slices.Reverse(list)
	return list
}

// TextOf returns an entry's text at a revision, and the path that it had.
func (s *Snapshot) TextOf(r Revision) (path, text string, err error) {
	text, err = Text(s.State, r.Source)
	if err != nil || SidecarID(r.Source.Path) == "" {
		return r.Source.Path, text, err
	}
	envelope, err := ParseEnvelope(text)
	if err != nil {
		return "", "", ProblemIn(r.Source.Path, err).Fault()
	}
	return envelope.Path, envelope.Text.String(), nil
}
