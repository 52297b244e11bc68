package native

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/schema/value"
)

// mention is a key of a file that names a principal.
type mention struct{ file, key string }

// mentions yields the principals that a site names.
func mentions(s *snapshot.Snapshot) iter.Seq2[string, mention] {
	return func(yield func(string, mention) bool) {
		more := true
		name := func(id, file, key string) { more = more && (id == "" || yield(id, mention{file, key})) }
		for e := range s.Entries() {
			name(e.Record.Owner, snapshot.Records.Path(e.ID), "owner")
		}
		for f := range media.All(s) {
			owner, record := f.Owner()
			name(owner, record, "owner")
		}
		for _, b := range roster.Of(s).All {
			name(b.Fields.UserID, b.Path, "userId")
		}
	}
}

func principalsOf(s *snapshot.Snapshot) (all []parcel.Principal) {
	references := map[string]int{}
	for id := range mentions(s) {
		references[id]++
	}
	for _, id := range slices.Sorted(maps.Keys(references)) {
		all = append(all, parcel.Principal{ID: id, Name: cmp.Or(core.Names(s)[id], id), References: references[id]})
	}
	return all
}

func reassign(tx *core.Tx, order *assembly.Order) error {
	if len(order.Owners) == 0 {
		return nil
	}
	names := map[string]string{}
	maps.Copy(names, core.Names(tx.Snapshot))
	for id, at := range mentions(tx.Snapshot) {
		owner := order.Owner(id)
		if owner == id {
			continue
		}
		names[owner] = cmp.Or(names[owner], names[id], owner)
		text, err := snapshot.Text(tx.State, tx.State.Latest(at.file))
		if err != nil {
			return err
		}
		doc, err := codec.Parse(at.file, text)
		if err == nil {
			doc, err = doc.Apply(codec.Edit{Set: value.Object{{Key: at.key, Value: owner}}})
		}
		if err != nil {
			return core.Explain(at.file, err)
		}
		if err := tx.Put(at.file, doc.Source()); err != nil {
			return err
		}
	}
	return tx.PutNames(names)
}
