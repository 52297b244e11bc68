package setup_test

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestFilesThatCameAfterAdoptionAreOffered(t *testing.T) {
	dir := sitetest.Init(hugoSite(t), nil)
	expect := func(want ...string) {
		t.Helper()
		got, err := setup.UnlistedFiles(t.Context(), dir.Path)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	expect()
	dir.Commit("Add a secret", "data/secrets.yaml", "key: 1\n")
	expect()
	dir.Commit("Add data", "data/team.yaml", "size: 3\n")
	expect("data/**")
	dir.ExpectClean()
}
