package changes

import (
	"context"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
)

// SyncInput chooses a side for each conflict.
type SyncInput struct {
	Target     `json:",embed"`
	KeepChange []string `json:"keepChange,omitzero" doc:"Ids of conflicts where the change's value wins."`
	KeepLive   []string `json:"keepLive,omitzero"`
}

// Synced is a change that has taken the live branch in.
type Synced struct {
	Change   Info            `json:"change"`
	Findings []check.Finding `json:"findings,omitempty"`
}

// Sync merges the live branch into a change. It writes nothing unless every
// conflict has a choice, so no value on the live branch is undone unseen.
func (s *Service) Sync(ctx context.Context, caller *access.Caller, in SyncInput) (Synced, error) {
	id, v, err := s.findOpen(caller, in.Target)
	if err != nil {
		return Synced{}, err
	}
	if i := slices.IndexFunc(in.KeepChange, func(c string) bool { return slices.Contains(in.KeepLive, c) }); i >= 0 {
		return Synced{}, fault.New(fault.Validation,
			"The conflict %s is in both keepChange and keepLive. Choose one.", in.KeepChange[i])
	}
	head := v.Branch.Head().String()
	keepsLive := func(c core.Conflict) bool { return slices.Contains(in.KeepLive, v.ShownID(c)) }
	err = s.Site.Move(ctx, func(m *core.Move) error {
		live, branch := m.Live(), m.OpenBranch(id)
		if branch == nil {
			return hasEnded(id)
		}
		if live.State.Includes(branch) { // the first write starts from the live branch anyway
			return nil
		}
		merge := &core.FileMerge{KeepsLive: keepsLive}
		merged, err := branch.Merge(live.State, s.Site.Note(caller, "change_sync", "Merge "+s.Site.Branch+" into "+v.Change.Branch), merge.IntoChange)
		if err != nil {
			return err
		}
		undecided := slices.DeleteFunc(slices.Clone(merge.Conflicts), func(c core.Conflict) bool {
			return slices.Contains(in.KeepChange, v.ShownID(c)) || keepsLive(c)
		})
		if err := v.ConflictFault(core.NameEntries(undecided, v.Snapshot, live)); err != nil {
			return err
		}
		edits, err := shelveRivals(v, live, branch, merge)
		if err == nil {
			merged, err = merged.Commit(s.Site.Note(caller, "change_sync", "Keep as drafts the entries whose slugs were taken"), edits)
		}
		if err != nil {
			return err
		}
		return m.Update(v.Change.Branch, merged)
	})
	if err == nil {
		v, err = s.Site.View(caller, string(id))
	}
	if err == nil && core.Reviews(caller) && v.Branch.Head().String() != head {
		err = s.Site.Ledger.Update(id, func(r *ledger.Record) {
			reviewerWrote(r, head, v.Branch, caller.Name+" merged "+s.Site.Branch+" into this change, and settled any conflicts.")
		})
	}
	if err != nil {
		return Synced{}, err
	}
	return Synced{s.info(id), s.findings(v)}, nil
}

// shelveRivals returns the edits that turn a change's entry back into a draft
// where it yields its file to another entry, so that it can take a new slug.
func shelveRivals(v *core.View, live *snapshot.Snapshot, branch *history.State, merge *core.FileMerge) (edits []history.Edit, err error) {
	for _, c := range merge.Conflicts {
		if c.Field != "" || live.AtFile(c.Path) == nil {
			continue
		}
		e := live.AdvanceUnder(&live.Config, branch.Committed()).AtFile(c.Path)
		if e == nil || !e.HasRecord() || e.Working == nil || live.Entry(e.ID) != nil {
			continue
		}
		if !merge.KeepsLive(c) {
			return nil, fault.New(fault.Conflict,
				"Another entry has been published as %s, and a change may not write over it. Put %s in keepLive: yours then stays as a draft, which you can give another slug.", c.Path, v.ShownID(c))
		}
		record, recordPath := e.Record, snapshot.Records.Path(e.ID)
		record.Offline, record.PublishedAt = true, time.Time{}
		recordText, err := codec.Marshal(recordPath, "", &record)
		if err != nil {
			return nil, err
		}
		draft, err := (&snapshot.Envelope{EnvelopeHeader: snapshot.EnvelopeHeader{Path: e.Path}, Text: codec.TextOf(e.Working.Source())}).Encode()
		if err != nil {
			return nil, err
		}
		edits = append(edits, history.Edit{Path: recordPath, Data: []byte(recordText)}, history.Edit{Path: snapshot.Drafts.Path(e.ID), Data: []byte(draft)})
	}
	return edits, nil
}
