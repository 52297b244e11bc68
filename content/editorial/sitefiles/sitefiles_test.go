package sitefiles_test

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/repo/gittest"
)

const settings = `format: 1
branch: main
locales: {default: en}
folders: {content: content, data: data, media: media, documents: documents, storage: storage,
  components: components, pages: pages}
files: [data/, "*.json", data/team.yaml]
`

func siteOf(t *testing.T, files ...string) *snapshot.Snapshot {
	t.Helper()
	dir := gittest.New(t, append(files, config.Path, settings)...)
	site, err := offline.Open(t.Context(), dir.Path, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return site.Snapshot
}

func TestAllListsEachFileOnceAndNoneThatIsOffLimits(t *testing.T) {
	site := siteOf(t, "data/team.yaml", "", "data/deep/more.csv", "", "data/secrets.yaml", "", "database.yaml", "",
		"sidebars.json", "{}", "package.json", "{}", "src/other.json", "{}")
	want := []string{"data/deep/more.csv", "data/team.yaml", "sidebars.json"}
	if got := sitefiles.All(site); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChangesCode(t *testing.T) {
	site := siteOf(t).Generator
	for _, edit := range []struct {
		file, before, after string
		want                bool
	}{
		{"data/team.yaml", "a: 1\n", "a: 2\n", false},
		{"build.js", "run(1)\n", "// A comment\nrun( 1 );\n", false},
		{"build.js", "run(1)\n", "run(2)\n", true},
		{"plugin.rb", "", "puts 1\n", true},
	} {
		if got := sitefiles.ChangesCode(site, edit.file, edit.before, edit.after); got != edit.want {
			t.Errorf("%+v: got %t", edit, got)
		}
	}
}
