package lookup_test

import (
	"reflect"
	"testing"

	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/server/console/lookup"
)

func TestRanks(t *testing.T) {
	query, last := lookup.Parse("  CRÈME brulee"), -1
	for _, names := range [][]string{ // a title, a slug and terms, best first
		{"Crème brûlée!", "a"},
		{"A", "creme-brulee"},
		{"Brûlée, and other crèmes", "a"},
		{"A", "best-creme-brulee"},
		{"A", "a", "b", "creme brulee recipes"},
		{"Crème", "brulee"},
	} {
		rank := query.Rank(names...)
		if rank <= last {
			t.Errorf("%q has the rank %d, after %d", names, rank, last)
		}
		last = rank
	}
	if last != lookup.NoMatch {
		t.Error("words that are spread over several names match")
	}
}

func TestAMenuLinkGivesItsItemBack(t *testing.T) {
	for _, item := range []menufile.Item{{}, {URL: "/a?b=c&entry=d#é"}, {Entry: "content/a b.md", Type: "page"}, {Taxonomy: "tag", Term: "c++"}} {
		if got := lookup.MenuItem(lookup.MenuLink(item)); !reflect.DeepEqual(got, item) {
			t.Errorf("%+v comes back as %+v", item, got)
		}
	}
}
