package usage

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// RepairInput are the arguments of Repair.
type RepairInput struct {
	Scope      string `json:"scope" enum:"collection,all"`
	Collection string `json:"collection,omitzero" doc:"Only with the scope collection."`
}

// Outcome counts entries, and says how far the index covers them.
type Outcome struct {
	Status  string `json:"status" enum:"complete,partial,failed,stale"`
	Indexed int    `json:"indexedSourceCount"`
	Failed  int    `json:"failedSourceCount" doc:"Entries that do not parse."`
	Skipped int    `json:"skippedSourceCount" doc:"Entries written while the repair ran."`
	Deleted int    `json:"deletedSourceCount" doc:"Entries deleted while it ran."`
}

func (o *Outcome) settle() {
	switch {
	case o.Failed > 0 && o.Indexed == 0:
		o.Status = "failed"
	case o.Failed > 0:
		o.Status = "partial"
	case o.Skipped+o.Deleted > 0:
		o.Status = "stale"
	default:
		o.Status = "complete"
	}
}

// CollectionOutcome is the Outcome for one collection.
type CollectionOutcome struct {
	Collection    string `json:"collection"`
	Outcome       `json:",embed"`
	LastErrorCode *fault.Code `json:"lastErrorCode"`
	StartedAt     core.Time   `json:"startedAt"`
	CompletedAt   core.Time   `json:"completedAt"`
}

// RepairResult is the result of Repair.
type RepairResult struct {
	Outcome     `json:",embed"`
	Collections []CollectionOutcome `json:"collections"`
}

// Repair brings the index up to date and reports what it covers. The index is
// a function of the files, so it has no wrong rows to remove.
func Repair(v *core.View, in RepairInput) (result RepairResult, err error) {
	if (in.Scope == "collection") != (in.Collection != "") {
		return result, fault.New(fault.Validation, "Give `collection` with the scope collection, and leave it out with the scope all.")
	}
	started := core.TimeOf(v.Site.Now())
	Build(v.Snapshot)
	meanwhile, completed := snapshot.EntriesChanged(v.Main, v.Site.Live()), core.TimeOf(v.Site.Now())
	for _, c := range v.Collections {
		if in.Collection == "" || in.Collection == c.Slug {
			outcome := outcomeFor(v.Snapshot, c.Slug, meanwhile)
			outcome.StartedAt, outcome.CompletedAt = started, completed
			result.Collections = append(result.Collections, outcome)
			result.Indexed, result.Failed = result.Indexed+outcome.Indexed, result.Failed+outcome.Failed
			result.Skipped, result.Deleted = result.Skipped+outcome.Skipped, result.Deleted+outcome.Deleted
		}
	}
	result.settle()
	if in.Collection != "" && len(result.Collections) == 0 {
		result.Status = "failed"
		result.Collections = []CollectionOutcome{{in.Collection, result.Outcome, new(fault.CollectionNotFound), started, completed}}
	}
	return result, nil
}

func outcomeFor(s *snapshot.Snapshot, collection string, meanwhile []snapshot.EntryChange) CollectionOutcome {
	o := CollectionOutcome{Collection: collection}
	o.Failed = len(slices.Collect(s.Unreadable(collection)))
	if o.Failed > 0 {
		o.LastErrorCode = new(fault.InvalidFile)
	}
	o.Indexed = len(slices.Collect(s.In(collection))) - o.Failed
	for _, change := range meanwhile {
		switch {
		case cmp.Or(change.New, change.Old).Collection != collection:
		case change.New == nil:
			o.Deleted++
		default:
			o.Skipped++
		}
	}
	o.settle()
	return o
}
