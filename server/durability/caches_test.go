package durability_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
)

// livedIn returns a closed site with some history. Sites of other flavours have the same paths and other texts.
func livedIn(t *testing.T, flavour string) *site {
	dir := newBlog(gittest.New(t), "one", "two", "three", "four")
	dir.Git("mv", postPath("four"), postPath("renamed"))
	dir.Commit("Rename by hand", postPath("two"), post(flavour))
	s := siteIn(t, dir.Path, disktest.Hasty{})
	for _, step := range []step{
		starting, rewriting(direct, "one", flavour+" first"), creating(direct, flavour), calling(direct, "media_upload", document(flavour+".pdf", 3000)),
		rewriting(reviewed, "three", flavour+" merged"), rewriting(direct, "renamed", flavour), calling(direct, "change_merge", M{"change": "1"}),
		stopping, starting,
		editing(direct, "content_update", "two", "data", M{"title": flavour + " draft"}), rewriting(reviewed, "one", flavour+" proposed"),
		editing(direct, "content_update", "three", "slug", "moved", "status", "published"),
		calling(direct, "content_delete", M{"collection": "posts", "id": flavour}),
	} {
		must(t, step.do(s))
	}
	s.readAll() // what only reading puts in a cache
	must(t, s.close())
	return s
}

// readAll returns the answers of all read tools that need no arguments, and of those about entries and their past.
func (s *site) readAll() map[string]string {
	all := map[string]string{}
	ask := func(tool string, arguments M) []any {
		answer, err := s.call(direct, tool, arguments)
		must(s.T, err)
		all[fmt.Sprint(tool, arguments)] = answer.Text("")
		ids, _ := answer.Get("items.*.id").Value.([]any)
		return ids
	}
	for _, tool := range s.app.Catalogue.Tools() {
		if !tool.ReadOnly || tool.Name == "media_usage_repair" { // which tells the time
			continue
		}
		if _, err := s.call(direct, tool.Name, M{}); err == nil {
			ask(tool.Name, M{})
		}
	}
	for _, id := range ask("content_list", M{"collection": "posts"}) {
		entry := M{"collection": "posts", "id": id}
		ask("content_get", entry)
		ask("content_compare", entry)
		for _, revision := range ask("revision_list", entry) {
			ask("content_get", M{"collection": "posts", "id": id, "revision": revision})
			ask("revision_diff", M{"from": revision})
		}
	}
	ask("content_list", M{"collection": "posts", "orderBy": "updatedAt"})
	ask("content_list_trashed", M{"collection": "posts"})
	ask("content_get", M{"collection": "posts", "id": "one", "change": "2"})
	ask("change_get", M{"change": "2"})
	for _, word := range []string{"moss", "fern", "one", "merged"} {
		ask("search", M{"query": word})
		ask("content_grep", M{"pattern": word})
	}
	return all
}

// caches returns the caches of a closed site, by path.
func (s *site) caches() map[string][]byte {
	all := map[string][]byte{}
	paths, _ := filepath.Glob(filepath.Join(s.Path, ".git/galley/*.cache")) // the pattern is well formed
	for _, path := range paths {
		var err error
		all[path], err = os.ReadFile(path)
		must(s.T, err)
	}
	return all
}

func TestCachesChangeNoAnswer(t *testing.T) {
	s, other := livedIn(t, "moss"), livedIn(t, "fern")
	whole, random := s.caches(), rand.New(rand.NewPCG(*seed, 0))
	if len(whole) == 0 {
		t.Fatal("the site has no caches")
	}
	answers := func() map[string]string {
		must(t, s.open())
		defer func() { must(t, s.close()) }()
		return s.readAll()
	}
	want := answers()
	foreign := func(name string) []byte { return []byte(other.Read(".git/galley/" + name)) }
	somewhere := func(data []byte) int { return random.IntN(len(data)) }
	damages := []struct {
		name  string
		times int
		// do returns the damaged content, or nil for no file.
		do func(name string, data []byte) []byte
	}{
		{"deleted", 1, func(string, []byte) []byte { return nil }},
		{"emptied", 1, func(string, []byte) []byte { return []byte{} }},
		{"cut short", 4, func(_ string, data []byte) []byte { return data[:somewhere(data)] }},
		{"with a bit flipped", 12, func(_ string, data []byte) []byte {
			data[somewhere(data)] ^= 1 << random.IntN(8)
			return data
		}},
		{"with a bit of its head flipped", 6, func(_ string, data []byte) []byte {
			data[somewhere(data)%40] ^= 1 << random.IntN(8)
			return data
		}},
		{"with a hole", 3, func(_ string, data []byte) []byte {
			from := somewhere(data)
			clear(data[from:min(len(data), from+512)])
			return data
		}},
		{"doubled", 1, func(_ string, data []byte) []byte { return append(data, data...) }},
		{"of another site", 1, func(name string, _ []byte) []byte { return foreign(name) }},
		{"spliced with another site's", 2, func(name string, data []byte) []byte { return append(data[:somewhere(data)], foreign(name)...) }},
	}
	expect := func(what string, got map[string]string) {
		for question, answer := range want {
			if got[question] != answer {
				t.Fatalf("with %s, %s gives\n%.1000s\nwant\n%.1000s", what, question, got[question], answer)
			}
		}
	}
	paths := slices.Sorted(maps.Keys(whole))
	for _, damage := range damages {
		for try := range damage.times {
			for i, path := range paths {
				data := slices.Clone(whole[path])
				if spared := try%3 == 2 && i == try/3%len(paths); !spared && len(data) > 0 { // one may hide the damage of another
					data = damage.do(filepath.Base(path), data)
				}
				if must(t, os.RemoveAll(path)); data != nil {
					must(t, os.WriteFile(path, data, 0o600))
				}
			}
			expect("a cache "+damage.name, answers())
			if try == 0 {
				expect("what was added to a cache "+damage.name, answers())
			}
		}
	}

	must(t, s.open())
	s.readAll()
	for path, data := range s.caches() {
		must(t, os.WriteFile(path, slices.Repeat([]byte{0x55}, len(data)/2), 0o600))
	}
	expect("caches overwritten while in use", s.readAll())
	must(t, s.close())
	t.Logf("%d answers, %d caches", len(want), len(whole))
}
