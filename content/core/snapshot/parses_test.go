package snapshot_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/program"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fullRecord has every field set, also those that are added later.
func fullRecord(t *testing.T, path string, n int) *snapshot.Record {
	record := &snapshot.Record{}
	for field, v := range reflect.ValueOf(record).Elem().Fields() {
		switch to := v.Addr().Interface().(type) {
		case *string:
			*to = fmt.Sprint(strings.ToLower(field.Name), n)
		case *[]string:
			*to = []string{field.Name, "more"}
		case *time.Time:
			*to = time.Unix(int64(n+field.Index[0]), 5).In(time.FixedZone("", n%3*3600))
		case *bool:
			*to = n%8 == 0
		default:
			t.Fatalf("a record's %s is of a kind that Parses do not keep", field.Name)
		}
	}
	record.Collection, record.Path, record.Locale = "notes", path, ""
	if n%4 == 2 {
		record.Locale = "fr"
	}
	return record
}

const (
	notes   = 120
	pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 5\n"
)

// edit rewrites one in so many of the site's files. Some get texts that other files have too.
func edit(t *testing.T, dir gittest.Dir, random *rand.Rand, oneIn int) {
	for n := range notes {
		if random.IntN(oneIn) > 0 {
			continue
		}
		path := fmt.Sprintf("notes/n%d.md", n)
		texts := []string{"---\ntitle: T%d\ntags: [a, 1.0]\n---\nBody\n", "+++\nn = %d\n+++\n", "Bare %d\n", "---\na: [%d\n---\n", pointer}
		dir.Write(path, fmt.Sprintf(texts[random.IntN(len(texts))], random.IntN(50)))
		if n%2 == 0 {
			record, err := codec.Marshal("record.yaml", "", fullRecord(t, path, n))
			must(t, err)
			dir.Write(snapshot.Records.Path(fmt.Sprintf("ID%024d", n)), record+[]string{"", "", "", "owner: [\n"}[random.IntN(4)])
		}
	}
	dir.Commit("Edit", "edition", fmt.Sprint(random.Int()))
}

func describe(s *snapshot.Snapshot) string {
	var all strings.Builder
	for e := range s.Entries() {
		fmt.Fprintln(&all, e.ID, e.Path, e.Status, e.Rev(), e.CreatedAt, *e.Record, e.Problem.Fault())
		if e.File != nil {
			fmt.Fprintf(&all, "%#v %q %q %q\n", e.File.Fields, e.File.Syntax, e.File.Body(), e.File.Source())
		}
	}
	return all.String()
}

func TestParsesChangeNoEntry(t *testing.T) {
	dir, random := gittest.New(t), rand.New(rand.NewPCG(1, 2))
	settings, err := codec.Marshal(config.Path, "", new(config.Default("main")))
	must(t, err)
	dir.Write(config.Path, settings)
	dir.Write(config.CollectionsDir+"/notes.yaml", "path: notes/{slug}.md\nbody: body\nfields: [{slug: body, type: markdown}]\n")
	edit(t, dir, random, 1)
	var files [][]byte
	for round := range 6 {
		site, err := core.Open(dir.Path, core.Options{Disk: disktest.Hasty{}, Log: slog.New(slog.DiscardHandler)})
		must(t, err)
		state := site.Live().State
		fresh := snapshot.New(state)
		want := describe(fresh)
		open := func(file []byte, version string) (missed int) {
			parses := snapshot.ReadParses(file, version)
			if got := describe(snapshot.Open(state, parses)); got != want {
				t.Fatalf("round %d:\n%s\nwant\n%s", round, got, want)
			}
			return parses.Missed()
		}
		if describe(site.Live()) != want {
			t.Fatalf("round %d: the site's own cache changed an entry", round)
		}
		files = append(files, fresh.EncodeParses("one"))
		if own, other := open(files[round], "one"), open(files[round], "two"); own != 0 || other != open(nil, "one") {
			t.Errorf("round %d: its own version missed %d files, and another %d", round, own, other)
		}
		for _, file := range files {
			at, flipped := random.IntN(len(file)), slices.Clone(file)
			flipped[at] ^= 1 << random.IntN(8)
			for _, damaged := range [][]byte{file, file[:at], flipped, slices.Concat(files[round], file)} {
				open(damaged, "one")
			}
		}
		must(t, site.Close())
		if round == 0 {
			saved, err := os.ReadFile(filepath.Join(dir.Path, ".git/galley/parses.cache"))
			must(t, err)
			if !slices.Equal(saved, fresh.EncodeParses(program.Identity())) {
				t.Error("the site did not save what it had parsed")
			}
		}
		if round == 3 {
			dir.Write(".gitattributes", "notes/n1*.md filter=lfs\n")
		}
		edit(t, dir, random, 6)
	}
}
