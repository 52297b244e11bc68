package snapshot

// EntriesToCompare lists every entry that may differ between two snapshots:
// [EntriesChanged] under one Schema, and otherwise all entries of either, alike
// or not. If from is nil, all are new.
func EntriesToCompare(from, to *Snapshot) (changes []EntryChange) {
	if from == nil {
		from = &Snapshot{}
	} else if from.Schema == to.Schema {
		return EntriesChanged(from, to)
	}
	changes = make([]EntryChange, 0, to.Count())
	for e := range from.Entries() {
		changes = append(changes, EntryChange{Old: e, New: to.Entry(e.ID)})
	}
	for e := range to.Entries() {
		if from.Entry(e.ID) == nil {
			changes = append(changes, EntryChange{New: e})
		}
	}
	return changes
}
