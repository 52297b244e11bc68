package check

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// eachReference visits the references in an entry's file and in its draft.
func eachReference(s *snapshot.Snapshot, e *snapshot.Entry, found func(doc *codec.Document, path string, f *schema.Field, ref string)) {
	c := s.Collection(e.Collection)
	for _, doc := range textsOf(e) {
		// This mapper cannot fail.
		_, _ = c.MapValues(entries.Stored(c, doc), s.BlockType, func(path string, f *schema.Field, v any) (any, error) {
			for _, item := range value.AsList(v) {
				if ref, _ := item.(string); ref != "" {
					found(doc, path, f, ref)
				}
			}
			return v, nil
		}, schema.TypeReference)
	}
}

func danglingReferences(e suspect) {
	eachReference(e.site, e.Entry, func(doc *codec.Document, path string, f *schema.Field, ref string) {
		switch target := entries.Referent(e.site, f, ref, e.Locale); {
		case target == nil:
			e.reportAt(doc, place{field: path}, false,
				"%s refers to %q, which does not exist or is in the trash. Name another entry, or remove the reference.",
				path, ref)
		case doc == e.Live() && target.Live() == nil && target.Problem == nil:
			e.reportAt(doc, place{field: path}, true,
				"%s refers to %q, which is not published. Publish that, or remove the reference.",
				path, ref)
		}
	})
}

// references names the index of who refers to what, as they spell it.
type references struct{}

// referrers returns the entries of s that may refer to target, which s need not have.
func referrers(s *snapshot.Snapshot, target *snapshot.Entry) (ids []string) {
	index := snapshot.Holders(s, references{}, "", func(e *snapshot.Entry) (refs []string) {
		eachReference(s, e, func(_ *codec.Document, _ string, _ *schema.Field, ref string) {
			refs = append(refs, schema.FoldName(ref))
		})
		return refs
	})
	names := []string{target.ID, target.Slug, target.Path}
	for _, path := range target.Record.FormerPaths {
		place, _ := s.Place(s.Collection(target.Collection), path, target.Locale)
		names = append(names, place.Slug)
	}
	for _, name := range names {
		ids = slices.AppendSeq(ids, index.With(schema.FoldName(name)))
	}
	return ids
}
