package built_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/review/builds/built"
	"github.com/galley-cms/galley/repo/gittest"
)

type files = map[string]string

func take(t *testing.T, store built.Store, dir string) built.Files {
	t.Helper()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	taken, err := store.Take(root, "out")
	if err != nil {
		t.Fatal(err)
	}
	return taken
}

func read(t *testing.T, texts files, earlier *built.Site) *built.Site {
	t.Helper()
	dir, store := gittest.Dir{T: t, Path: t.TempDir()}, built.Store{Dir: t.TempDir()}
	for name, text := range texts {
		if text != "" {
			dir.Write("out/"+name, text)
		}
	}
	site, err := store.Read(take(t, store, dir.Path), earlier)
	if err != nil {
		t.Fatal(err)
	}
	return site
}

// pair reads a site, and the same with edits. An empty text removes a file.
func pair(t *testing.T, site, edits files) (before, after *built.Site) {
	t.Helper()
	edited := maps.Clone(site)
	maps.Copy(edited, edits)
	before = read(t, site, nil)
	return before, read(t, edited, before)
}

func themed(menu string, bodies files) files {
	pages := files{}
	for name, body := range bodies {
		pages[name] = "<!doctype html><title>Site</title>" + menu + "<main>" + body + "</main>"
	}
	return pages
}

var bodies = files{"index.html": "<p>Home", "a/index.html": "<h2 id=x>One</h2><p>Two</p><img src=p.png>", "b.html": "<p>B", "c.html": "<p>C"}

func TestCompareGoesByWhatAReaderSees(t *testing.T) {
	const menu = `<nav><ul><li><a href="/a/">A</a><li><a href="/b">B</a></ul></nav>`
	site := themed(menu, bodies)
	site["a/p.png"] = "picture"
	a := func(body string) files { return themed(menu, files{"a/index.html": body}) }
	with := func(edits files, name, text string) files {
		edits[name] = text
		return edits
	}
	for name, c := range map[string]struct {
		edits files
		want  string
	}{
		"scripts, classes and spacing": {a("<script>v2</script><h2 class=y>\n One</h2> <p>T&#119;o<p><img src='/a/p.png'>"), "{[] [] [] []}"},
		"a word":                       {a("<h2>One</h2><p>Too</p><img src=p.png>"), "{[] [] [a/index.html] []}"},
		"emphasis":                     {a("<h2>One</h2><p><em>Two</em></p><img src=p.png>"), "{[] [] [a/index.html] []}"},
		"a heading's level":            {a("<h3>One</h3><p>Two</p><img src=p.png>"), "{[] [] [a/index.html] []}"},
		"the order":                    {a("<p>Two</p><h2>One</h2><img src=p.png>"), "{[] [] [a/index.html] []}"},
		"an image's bytes":             {files{"a/p.png": "another"}, "{[] [] [a/index.html] []}"},
		"an image's name":              {with(a("<h2>One</h2><p>Two</p><img src=q.png>"), "a/q.png", "picture"), "{[] [] [] []}"},
		"a move with a redirect": {
			files{"d.html": site["c.html"], "c.html": `<meta http-equiv=refresh content="0; url=/d.html">`}, "{[d.html] [c.html] [] []}",
		},
		"a label in the menu": {
			themed(strings.Replace(menu, ">B<", ">Bee<", 1), bodies), "{[] [] [] [{[B] [Bee] [a/index.html b.html c.html index.html]}]}",
		},
		"the menu's order": {
			themed(`<nav><ul><li><a href="/b">B</a><li><a href="/a/">A</a></ul></nav>`, bodies),
			"{[] [] [] [{[] [(another order)] [a/index.html b.html c.html index.html]}]}",
		},
	} {
		before, after := pair(t, site, c.edits)
		if got := fmt.Sprint(built.Compare(before, after, func(string) bool { return false })); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAMenuWithoutLandmarksIsReportedOnce(t *testing.T) {
	plain := func(label string) files {
		pages := files{}
		for name, body := range bodies {
			pages[name] = "<div>" + label + "</div>" + body
		}
		return pages
	}
	before, after := pair(t, plain("Old"), plain("New"))
	got := fmt.Sprint(built.Compare(before, after, func(file string) bool { return file == "b.html" }))
	if want := "{[] [] [b.html] [{[Old] [New] [a/index.html b.html c.html index.html]}]}"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestOnlyNewDeadLinksCount(t *testing.T) {
	const menu = `<nav><a href="/a/#x">A</a><a href="/long-dead">Old</a><a href="#skip">Skip</a></nav>`
	site := themed(menu, bodies)
	maps.Copy(site, files{"a/p.png": "picture", "_redirects": "/old/* /a/ 301\n/* /404.html 404\n", "é x.html": "<a name=ü></a><a href=/stale>s</a>"})
	b := func(body string) files { return themed(menu, files{"b.html": body}) }
	for name, c := range map[string]struct {
		edits files
		want  string
	}{
		"sound links": {b(`<a href=a>.</a><a href="c?q#top">.</a><a href=/old/page>.</a><a href=https://example.org/z>.</a>` +
			`<a href=mailto:a@example.org>.</a><a href="%C3%A9%20x#%C3%BC">.</a><img srcset="a/p.png 1x, data:image/png,AA 2x">`), ""},
		"a page":                        {b("<a href=nowhere/>.</a>"), "link /nowhere/ [b.html]"},
		"an image":                      {files{"a/p.png": ""}, "image /a/p.png [a/index.html]"},
		"an anchor on the page":         {b("<a href=#y>.</a>"), "link #y [b.html]"},
		"one that another page has":     {b("<a href=/stale>.</a>"), "link /stale [b.html]"},
		"an anchor that the menu needs": {themed(menu, files{"a/index.html": "<h2 id=z>One</h2>"}), "link /a/#x [a/index.html b.html c.html index.html]"},
		"a new page with the old menu":  {themed(menu, files{"d/index.html": "<p>D"}), ""},
		"a page that moves with one":    {files{"é x.html": "", "e.html": site["é x.html"]}, ""},
	} {
		var got []string
		for _, dead := range built.NewDeadLinks(pair(t, site, c.edits)) {
			got = append(got, fmt.Sprint(dead.Kind, " ", dead.Address, " ", dead.Pages))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFindsTheBase(t *testing.T) {
	for want, extra := range map[built.Base][]files{
		{Path: "/"}: {
			{},
			{"index.html": `<a href=/wrong/b.html>.</a><a href=https://example.org/c>.</a><a href=https://example.net/>.</a>`},
		},
		{Path: "/docs/"}: {
			{"index.html": `<link rel=stylesheet href=/docs/s.css>`, "s.css": "a{}"},
			{"index.html": `<a href=/docs/a/>.</a><a href=/docs/b>.</a>`},
		},
		{Host: "example.org", Path: "/docs/"}: {
			{"sitemap.xml": "<loc>https://example.org/docs/</loc><loc>https://example.org/docs/a/</loc>"},
			{"b.html": `<link rel=canonical href=https://example.org/docs/b.html>`},
			{"index.html": `<link rel=stylesheet href=https://example.org/docs/s.css>`, "s.css": "a{}"},
		},
	} {
		for _, edits := range extra {
			site := maps.Clone(bodies)
			maps.Copy(site, edits)
			if got := read(t, site, nil).Base; got != want {
				t.Errorf("%v: got %v, want %v", edits, got, want)
			}
		}
	}
}

func TestTakeFollowsNoLinkOutside(t *testing.T) {
	dir, outside := gittest.Dir{T: t, Path: t.TempDir()}, gittest.Dir{T: t, Path: t.TempDir()}
	dir.Write("out/index.html", "page", "static/logo.png", "logo")
	outside.Write("key", "secret")
	for name, target := range (files{"logo.png": "../static/logo.png", "key": outside.Path + "/key", "all": outside.Path}) {
		if err := os.Symlink(target, filepath.Join(dir.Path, "out", name)); err != nil {
			t.Skip("needs symbolic links")
		}
	}
	if got := take(t, built.Store{Dir: t.TempDir()}, dir.Path); len(got) != 2 || got["logo.png"] == "" {
		t.Fatalf("got %v", got)
	}
}

func TestMark(t *testing.T) {
	const before = `<title>Old</title><nav>Menu</nav><main><p>One two five.</p><a href=/a>go</a><script>1</script></main>`
	const after = `<title>New</title><nav>Menus</nav><main><p>One three &lt;four five.</p><a href=/b>go</a><script>2</script></main>`
	got, _, _ := strings.Cut(string(built.Mark([]byte(after), []byte(before), true)), "<style>")
	want := `<title>New</title><nav><mark data-galley-mark>Menus</mark></nav><main><p>One ` +
		`<span id="galley-change" style="scroll-margin-top:40vh"></span><mark data-galley-mark>three &lt;four</mark> five.</p>` +
		`<a data-galley-mark href=/b>go</a><script>2</script></main>`
	if got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestAPageThatOnlyLacksWordsOpensWhereTheyWouldBe(t *testing.T) {
	const before, after = `<main><p>One.</p><p>Three.</p></main>`, `<main><p>One.</p><p>Two.</p><p>Three.</p></main>`
	got, _, _ := strings.Cut(string(built.Mark([]byte(before), []byte(after), false)), "<style>")
	if want := `<main><p>One.<span id="galley-change" style="scroll-margin-top:40vh"></span></p><p>Three.</p></main>`; got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}
