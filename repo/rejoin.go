package repo

import (
	"context"
	"slices"
	"time"

	"github.com/galley-cms/galley/repo/history"
)

// rejoinIfDropped is undoRewind for when the person has committed since: it has
// the dropped writes merged back, ahead of all that wait. now is the live branch on disk.
func (r *Repo) rejoinIfDropped(now *history.State) {
	was := r.branches[r.follow.Live].Committed()
	if now.Head() == was.Head() || now.Includes(was) || !r.dir.RewoundFrom(r.follow.Live, was.Head()) {
		return
	}
	w := &write{ctx: context.Background(), done: make(chan struct{}), plan: func(tx *Tx) error { return r.rejoin(tx, was) }}
	r.taken, r.ahead = slices.Insert(r.taken, 0, w), nil
	go func() {
		<-w.done
		const tries = 60 // while the person's next command is in the way
		err := w.err
		for try := 0; err != nil && try < tries; try++ {
			r.warn("merge back the commit "+was.Head().String()+", which a reset dropped", err)
			time.Sleep(pollTime)
			err = r.Write(w.ctx, w.plan)
		}
	}()
}

// rejoin merges dropped into the live branch. Where both changed a file, the person's version stays.
func (r *Repo) rejoin(tx *Tx, dropped *history.State) error {
	live := tx.Branches()[r.follow.Live].Committed()
	changes, err := dropped.ChangesSince(live)
	if err != nil {
		return err
	}
	var edits []history.Edit
	for _, d := range changes {
		if live.Tree().File(d.Path) == d.Old {
			edits = append(edits, history.Edit{Path: d.Path, Stored: d.New.Hash, Mode: d.New.Mode, Remove: d.New.Hash.IsZero()})
		}
	}
	person := Person(r.dir.Dir)
	joined, err := live.Join(dropped, history.Note{Author: person, Committer: person, Time: time.Now(), Message: "Keep Galley's edits that a reset dropped\n"}, edits)
	if err != nil {
		return err
	}
	return tx.Update(r.follow.Live, joined)
}
