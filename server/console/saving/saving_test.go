package saving_test

import (
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/saving"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestAnEmptiedFieldGoesAndANullStays(t *testing.T) {
	t.Parallel()
	const file = "documents/notes/a.yaml"
	s := sitetest.Starter(t)
	s.Commit("Add notes", ".galley/schema/documents/notes.yaml", "kind: documents\nschema: {type: object}\n", file, "# Kept\nkept: 1\ngone: x\nunset: y\n")
	s.Settle()
	saver := saving.Saver{Site: s.App.Site, Find: s.App.Catalogue.Find}
	in := saving.Input{
		Subject: "document", Target: value.Object{{Key: "collection", Value: "notes"}, {Key: "id", Value: "a"}},
		Edits: []saving.Edit{
			{Path: []string{"data", "gone"}, Base: value.Any{Value: "x"}, Remove: true},
			{Path: []string{"data", "unset"}, Base: value.Any{Value: "y"}},
		},
	}
	for _, changes := range []bool{true, false} {
		result, err := saver.Save(t.Context(), access.Owner("owner", true), in)
		if text := s.Read(file); err != nil || result.Changed != changes || text != "# Kept\nkept: 1\nunset: null\n" {
			t.Errorf("got %+v, %v, and\n%s", result, err, text)
		}
	}
}
