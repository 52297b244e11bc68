package search

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/sitewide/search/internal/index"
	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gardenWords have one length, so that an edit often leaves a file's size as it was.
var gardenWords = strings.Fields("moss fern wall runs rund gate path pond")

// pasts returns the snapshots of a random site, as its texts, drafts, language and schema change.
func pasts(t *testing.T, random *rand.Rand, count int) (all []*snapshot.Snapshot) {
	dir := gittest.New(t)
	text := func() string {
		word := func() string { return gardenWords[random.IntN(len(gardenWords))] }
		return fmt.Sprintf("---\ntitle: %s\naside: %s\n---\n**%s** %s ferns %s\n", word(), word(), word(), word(), word())
	}
	for step := range count {
		settings := config.Default("main")
		settings.Locales.Default = []string{"en", "ja"}[step/5%2]
		file, err := codec.Marshal(config.Path, "", &settings)
		must(t, err)
		dir.Write(config.Path, file)
		dir.Write(".galley/schema/collections/notes.yaml", fmt.Sprintf("path: notes/{slug}.md\nbody: body\nfields:\n"+
			"- {slug: title, type: string, searchable: true}\n- {slug: body, type: markdown, searchable: true}\n"+
			"- {slug: aside, type: text, searchable: %t}\n", step/3%2 == 1))
		for n := range 24 {
			path := fmt.Sprintf("notes/n%d.md", n)
			switch fate := random.IntN(12); {
			case step == 0, fate == 0:
				dir.Write(path, text())
			case fate == 1:
				draft := snapshot.Envelope{Text: codec.TextOf(text()), Base: codec.TextOf(dir.Read(path)), HasBase: true}
				draft.Path = path
				file, err := draft.Encode()
				must(t, err)
				dir.Write(snapshot.Drafts.Path(snapshot.NaturalID(path, 0)), file)
			}
		}
		dir.Commit("Edit", "step", fmt.Sprint(step))
		dir.Write("notes/n0.md", text()) // a hand edit
		opened := t.TempDir()
		must(t, os.CopyFS(opened, os.DirFS(dir.Path)))
		site, err := core.Open(opened, core.Options{Disk: disktest.Hasty{}})
		must(t, err)
		t.Cleanup(func() { must(t, site.Close()) })
		all = append(all, site.Live())
	}
	return all
}

// answers has all that can be learnt of a library.
func answers(l library) string {
	var all strings.Builder
	for _, words := range append([]string{`"ferns moss"`, "run OR pond", "fern NOT wall"}, gardenWords...) {
		hits, statistics := index.Search(l.indexes(""), index.Request{Query: query.Parse(words), Limit: 50})
		fmt.Fprintln(&all, words, *statistics)
		for _, hit := range hits {
			fmt.Fprintln(&all, hit.Rank, hit.Snippet())
		}
	}
	return all.String()
}

// damage spoils one of the cache's files, or brings back one of those that it has ever had.
func damage(t *testing.T, random *rand.Rand, c cache, earlier map[string][]byte) {
	names := c.names("")
	if len(names) == 0 {
		return
	}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(c.dir, name))
		must(t, err)
		earlier[name] = data
	}
	name, known := names[random.IntN(len(names))], slices.Sorted(maps.Keys(earlier))
	data, other := slices.Clone(earlier[name]), known[random.IntN(len(known))]
	at := random.IntN(len(data))
	switch random.IntN(8) {
	case 0:
		must(t, os.Remove(filepath.Join(c.dir, name)))
		return
	case 1:
		data = data[:at]
	case 2:
		data[at] ^= 1 << random.IntN(8)
	case 3:
		data[at%16] ^= 1 << random.IntN(8)
	case 4:
		data = append(data[:at], earlier[other][min(at, len(earlier[other])):]...)
	case 5: // for another audience
		name = string(audiences[random.IntN(len(audiences))]) + name[strings.Index(name, "-"):]
	default:
		name, data = other, earlier[other]
	}
	must(t, os.WriteFile(filepath.Join(c.dir, name), data, 0o600))
}

func TestNoCacheChangesAnAnswer(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	snapshots := slices.Concat(pasts(t, random, 7), pasts(t, random, 2))
	c, earlier := cache{disk.OS{}, t.TempDir(), "one", 1}, map[string][]byte{}
	for round, at := 0, 0; round < 250; round++ {
		at = (at + len(snapshots) + random.IntN(5) - 2) % len(snapshots)
		s, next := snapshots[at], snapshots[min(at+1, len(snapshots)-1)]
		who := audiences[random.IntN(len(audiences))]
		restored := restore(s, who, c)
		if got, want := answers(restored), answers(restore(s, who, cache{})); got != want {
			t.Fatalf("round %d:\n%s\nwant\n%s", round, got, want)
		}
		if random.IntN(2) == 0 {
			restored = restored.advance(next, snapshot.EntriesToCompare(s, next))
			if got, want := answers(restored), answers(restore(next, who, cache{})); got != want {
				t.Fatalf("round %d, after edits:\n%s\nwant\n%s", round, got, want)
			}
		}
		must(t, c.save(restored))
		damage(t, random, c, earlier)
	}
}

func TestDamageToFilesInUseChangesNoAnswer(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	snapshots := pasts(t, random, 3)
	for name, spoil := range map[string]func(path string, data []byte) error{
		"none":    func(string, []byte) error { return nil },
		"removed": func(path string, _ []byte) error { return os.Remove(path) },
		"emptied": func(path string, _ []byte) error { return os.Truncate(path, 0) },
		"one bit": func(path string, data []byte) error {
			data[len(data)-1-random.IntN(200)] ^= 1
			return os.WriteFile(path, data, 0o600)
		},
	} {
		c := cache{disk.OS{}, t.TempDir(), "one", 1}
		saved := restore(snapshots[0], everyone, c)
		must(t, c.save(saved))
		libraries := []library{saved, restore(snapshots[0], everyone, c)}
		for _, file := range c.names("") {
			data, err := os.ReadFile(filepath.Join(c.dir, file))
			must(t, err)
			must(t, spoil(filepath.Join(c.dir, file), data))
		}
		for _, l := range libraries {
			from := snapshots[0]
			for step, s := range snapshots {
				l, from = l.advance(s, snapshot.EntriesToCompare(from, s)).settled(), s
				if got, want := answers(l), answers(restore(s, everyone, cache{})); got != want {
					t.Fatalf("%s, step %d:\n%s\nwant\n%s", name, step, got, want)
				}
			}
		}
	}
}

func TestOnlyItsOwnVersionUsesTheCache(t *testing.T) {
	t.Parallel()
	s := pasts(t, rand.New(rand.NewPCG(1, 2)), 3)[2]
	c := cache{disk.OS{}, filepath.Join(t.TempDir(), "search.cache"), "one", 1}
	must(t, c.save(restore(s, editors, c)))
	first := c.names("")
	must(t, c.save(restore(s, editors, c)))
	if again := c.names(""); len(first) == 0 || !slices.Equal(again, first) {
		t.Errorf("a start made %v of %v", again, first)
	}
	c.version = "two"
	must(t, c.save(restore(s, editors, c)))
	for _, name := range append(c.names(""), ".") {
		info, err := os.Stat(filepath.Join(c.dir, name))
		must(t, err)
		if slices.Contains(first, name) {
			t.Errorf("another version kept %s", name)
		}
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}
