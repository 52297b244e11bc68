package limitstest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

var scale = flag.Int("scale", 1, "multiply the size of each input of the growth test and benchmark, where no limit forbids it")

// job is one kind of input.
type job struct {
	name string
	// usual is its size in a large but ordinary case.
	usual int
	// do puts the input, of size n, through all that handles it. slug names an entry that is not there yet.
	do func(s site, slug string, n int)
	// isCapped is set if a limit lies just above ten times the usual size.
	isCapped bool
}

func note(slug string, more ...any) M {
	arguments := M{"collection": "notes", "id": slug}
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return arguments
}

func (s site) update(slug string, data any) {
	rev := sitetest.Parse(s.T, s.call("content_get", note(slug, "fields", []string{"title"}))).String("_rev")
	s.call("content_update", note(slug, "_rev", rev, "data", data))
}

// use reads an entry in every way, and then takes it out of the way of the next job.
func (s site) use(slug string) {
	s.call("content_get", note(slug))
	s.call("search", M{"query": "moss"})
	s.call("content_grep", M{"pattern": "moss", "collection": "notes", "skip": []string{"code", "urls"}})
	s.call("content_replace", M{"pattern": "moss", "replacement": "lichen", "collection": "notes", "dryRun": true})
	s.call("content_check", M{"path": "content/notes/" + slug})
	s.update(slug, M{"title": "Another"})
	s.call("content_delete", note(slug))
	s.call("content_permanent_delete", note(slug))
}

// sent is the job of a field that is written with the pieces first, and then with second.
func sent(name, field string, usual int, value func(piece string, n int) any, first, second string) job {
	return job{name: name, usual: usual, do: func(s site, slug string, n int) {
		s.call("content_create", M{"collection": "notes", "slug": slug, "status": "published", "data": M{"title": "A", field: value(first, n)}})
		s.update(slug, M{field: value(second, n)})
		s.use(slug)
	}}
}

// markdown is the job of a text that is written, rewritten, and sent back as Portable Text with a block added.
func markdown(name, piece string) job {
	return job{name: "Markdown/" + name, usual: 150, do: func(s site, slug string, n int) {
		s.call("content_create", M{"collection": "notes", "slug": slug, "status": "published", "data": M{"title": "A", "body": numbered(piece, n)}})
		s.call("content_edit", note(slug, "edits", []M{{"find": "moss", "replace": "a moss", "all": true}}))
		blocks := sitetest.Parse(s.T, s.call("content_get", note(slug))).Get("item.data.body").Value.([]any)
		s.update(slug, M{"body": append([]any{M{"_type": "break"}}, blocks...)})
		s.use(slug)
	}}
}

// save puts a file into the checkout in one step, so that the site never sees a part of it.
func (s site) save(file, text string) {
	const staged = ".git/being-saved"
	s.Write(staged, text)
	target := filepath.Join(s.Path, file)
	err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.Rename(filepath.Join(s.Path, staged), target))
	if err != nil {
		s.T.Fatal(err)
	}
}

// byHand is the job of a file that a person saves.
func byHand(name, opening, piece, closing string) job {
	return job{name: "file/" + name, usual: 300, do: func(s site, slug string, n int) {
		s.save("content/notes/"+slug+".md", opening+numbered(piece, n)+closing)
		gittest.Eventually(s.T, "the file shows", func() bool { return s.App.Site.Live().AtFile("content/notes/"+slug+".md") != nil })
		s.use(slug)
	}}
}

func items(piece string, n int) any { return list(piece, n) }

func keys(piece string, n int) any { return members("{", piece, "}", n) }

func spans(piece string, n int) any {
	return members(`[{"_type":"block","markDefs":[],"children":[`, piece, "]}]", n)
}

func annotated(piece string, n int) any {
	return jsontext.Value(fmt.Sprintf(`[{"_type":"block","markDefs":%s,"children":%s}]`, list(`{"_type":"link","_key":"k§","href":"/§"}`, n), list(piece, n)))
}

const textBlock = `{"_type":"block","children":[{"_type":"span","text":"%s"}]}`

var jobs = []job{
	markdown("prose", "Some *moss* on [wall §](/wall/§/).\n\n"),
	markdown("equal paragraphs", "moss\n\n"),
	markdown("one line", "moss § "),
	markdown("one paragraph", "moss §\n"),
	markdown("headings", "## moss\n\n[a](#moss-§)\n\n"),
	markdown("list", "- moss §\n  1. *inside*\n"),
	markdown("table", "| moss § | b |\n|---|---|\n"),
	markdown("images", "![moss](/media/§.png)\n\n"),
	markdown("references", "[moss][§]\n\n[§]: /wall/§\n\n"),
	markdown("openers", "*moss [a `b <c {d _e "),
	markdown("escaped ticks", "moss ``\\"),
	markdown("open links", "[moss]( ![a](<"),
	markdown("open tags", "<a moss=\"{{< {% <!-- \n\n"),
	markdown("quotes", "> > moss\n> - a\n"),
	markdown("fences", "```\nmoss\n```\n"),
	markdown("HTML", "<div id=\"§\"><a href=\"/§\">moss</a></div>\n"),
	sent("Portable Text/blocks", "body", 300, items, fmt.Sprintf(textBlock, "moss §"), fmt.Sprintf(textBlock, "§ *moss*")),
	sent("Portable Text/comments", "body", 300, items, `{"_type":"map","at":§}`, `{"_type":"map","at":[§]}`),
	sent("Portable Text/blocks that run together", "body", 300, items, `{"_type":"markdown","markdown":"<pre> §"}`, "{\"_type\":\"markdown\",\"markdown\":\"``` §\"}"),
	sent("Portable Text/spans", "body", 200, spans, `{"_type":"span","text":"moss ","marks":["em"]},{"_type":"span","text":"§"}`, `{"_type":"span","text":"§*","marks":["em","underline"]}`),
	sent("Portable Text/links", "body", 200, annotated, `{"_type":"span","text":"moss","marks":["k§"]}`, `{"_type":"span","text":"§ moss","marks":["k§","em"]}`),
	sent("JSON/list", "extra", 500, items, `"moss §"`, `"§ moss"`),
	sent("JSON/objects", "extra", 300, items, `{"id":§,"a":"moss"}`, `{"id":1§,"b":[§]}`),
	sent("JSON/keys", "extra", 500, keys, `"k§":"moss"`, `"k1§":"a moss"`),
	sent("JSON/digits", "extra", 2000, func(piece string, n int) any { return jsontext.Value(numbered(piece, n)) }, "1234", "4321"),
	sent("rows", "rows", 300, items, `{"text":"moss §","picture":"https://example.org/§.png"}`, `{"text":"§ moss","picture":"https://example.org/a§.png"}`),
	sent("choices", "labels", 300, items, `"moss §"`, `"§ moss"`),
	byHand("YAML keys", "---\n", "k§: \"moss\" # why\n", "---\n"),
	byHand("YAML numbers", "---\n", "k§: 0x§\n", "---\n"),
	byHand("YAML aliases", "---\na: &a {b: moss}\nextra:\n", "  - {<<: *a, c: §}\n", "---\n"),
	byHand("rows with faults", "---\nrows:\n", "  - {text: [moss], picture: /media/§.png}\n", "---\n"),
	byHand("YAML repeats", "---\n", "k: moss §\n", "---\n"),
	byHand("TOML keys", "+++\n", "k§ = 'moss'\n", "+++\n"),
	byHand("TOML tables", "+++\n", "[extra.t§]\na = 'moss'\n[[list]]\nb = 'moss'\n", "+++\n"),
	byHand("JSON keys", "{\n", "  \"k§\": \"moss\",\n", "  \"z\": 1\n}\n"),
	{"batch", 50, func(s site, slug string, n int) {
		s.call("batch", M{"calls": list(`{"tool":"content_create","arguments":{"collection":"posts","data":{"title":"`+slug+` §"}}}`, n)})
	}, true},
	{"batch of one title", 50, func(s site, slug string, n int) {
		s.call("batch", M{"calls": list(`{"tool":"content_create","arguments":{"collection":"posts","data":{"title":"`+slug+`"}}}`, n)})
	}, true},
	{"menu", 100, func(s site, slug string, n int) {
		s.call("menu_set_items", M{"name": "main", "items": list(`{"label":"`+slug+` §","type":"custom","customUrl":"/§"}`, n)})
		s.call("menu_get", M{"name": "main"})
		s.call("menu_set_items", M{"name": "main", "items": []M{}})
	}, true},
	{"search query", 3, func(s site, _ string, n int) { s.call("search", M{"query": numbered("draft OR ", n)}) }, true},
	{"page", 100, func(s site, slug string, n int) {
		s.save("pages/"+slug+".yaml", "root:\n  uid: top\n  component: Section\n  values:\n    cards-5e9b6d13:\n"+numbered("      - component: Card\n        values: {title-a06c83f9: moss §}\n", n))
		gittest.Eventually(s.T, "the file shows", func() bool { return s.App.Site.Live().State.Latest("pages/" + slug + ".yaml").Exists() })
		if shown := s.call("get_page", M{"name": slug}); bytes.Count(shown, []byte("moss")) != n {
			s.T.Fatalf("the page lacks nodes: %.400s", shown)
		}
		s.call("content_check", M{"path": "pages/" + slug})
	}, true},
}

func (j job) size(times int) int {
	if j.isCapped {
		return j.usual * times
	}
	return j.usual * times * *scale
}

// Ten times the input allocates ten times the bytes if its cost is linear, and a hundred times if it is quadratic.
func TestCostGrowsWithTheJob(t *testing.T) {
	const mostGrowth = 20
	s := newSite(t)
	for i, j := range jobs {
		t.Run(strings.ReplaceAll(j.name, " ", "-"), func(t *testing.T) {
			s.T = t
			var cost [2]int
			j.do(s, fmt.Sprint("warm-", i), 2) // builds the indexes that the job uses
			for k, times := range [...]int{1, 10} {
				cost[k] = allocated(func() { j.do(s, fmt.Sprintf("job-%d-%d", i, k), j.size(times)) })
			}
			if t.Logf("%d KB, then %d KB", cost[0]>>10, cost[1]>>10); cost[1] > mostGrowth*cost[0] {
				t.Errorf("ten times the input allocates %d times the bytes", cost[1]/cost[0])
			}
		})
	}
	s.T = t
}

// BenchmarkGrowth shows what allocates nothing and is quadratic all the same.
func BenchmarkGrowth(b *testing.B) {
	s, made := newSite(b), 0
	for _, j := range jobs {
		for _, times := range [...]int{1, 10} {
			b.Run(fmt.Sprintf("%s/x%d", j.name, times), func(b *testing.B) {
				s.T = b
				for b.Loop() {
					made++
					j.do(s, fmt.Sprint("job-", made), j.size(times))
				}
			})
		}
	}
	s.T = b
}
