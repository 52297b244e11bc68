package snapshot

import (
	"slices"

	"github.com/galley-cms/galley/repo/history"
)

// EntriesFollowed is [EntriesChanged] as a person sees it, from a snapshot to a later one. A file that has no record
// gets another id when it is renamed. Here it is still one entry, so the two sides of a change may have different ids.
func EntriesFollowed(from, to *Snapshot) []EntryChange {
	changes := EntriesChanged(from, to)
	arrivals := map[string]*EntryChange{}
	for i, change := range changes {
		if change.Old == nil && change.New.revisions.file != nil {
			arrivals[change.New.Path] = &changes[i]
		}
	}
	if len(arrivals) == 0 {
		return changes
	}
	parting := to.State.Parting(from.State)
	for i, change := range changes {
		if change.New != nil || change.Old.revisions.file == nil {
			continue
		}
		file := to.State.Follow(change.Old.Path, parting)
		if file.Exists() && file.Path != change.Old.Path && arrivals[file.Path] != nil {
			arrivals[file.Path].Old, changes[i].Old = change.Old, nil
			delete(arrivals, file.Path)
		}
	}
	return slices.DeleteFunc(changes, func(change EntryChange) bool { return change == EntryChange{} })
}

// OwnGeneration is the generation that gives a file its [NaturalID]. One that has been moved away and back, as by an
// undo, has that of its first stay at the path, and so has its id again.
func OwnGeneration(file *history.Revision) int {
	generation := file.Generation
	for r := file; r != nil && generation > 0; r = r.Prior {
		if r.Path == file.Path {
			generation = r.Generation
		}
	}
	return generation
}
