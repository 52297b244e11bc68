package changes_test

import (
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/sitetest"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

// The judge of these tests is Git: what it says a branch changes must be on the page, and in change_get.

var (
	// syntax is what a file has besides values: keys, the marks of a draft's file, escapes, and a time's trailing zeros.
	syntax   = regexp.MustCompile(`(?m)^[\s-]*"?[\w$.-]+"?:|^%%%%.*|\\[nrt]|[.:]\d+Z`)
	word     = regexp.MustCompile(`[\pL\pN]{2,}`)
	namedIn  = regexp.MustCompile(`(?m)^path: (.*)$`)
	removals = regexp.MustCompile(`(?s)<del>.*?</del>`)
	addings  = regexp.MustCompile(`(?s)<ins>.*?</ins>`)
	tags     = regexp.MustCompile(`(?s)<summary>\d+ unchanged lines</summary>|<[^>]*>`)
)

// wordsBeyond returns the words of the values in a file that none of the others has.
func wordsBeyond(file string, others ...string) []string {
	known := word.FindAllString(syntax.ReplaceAllString(strings.Join(others, "\n"), " "), -1)
	return slices.DeleteFunc(word.FindAllString(syntax.ReplaceAllString(file, " "), -1), func(w string) bool { return slices.Contains(known, w) })
}

// witness checks the open change of one agent.
type witness struct {
	site
	agent    *sitetest.Client
	reviewer *sitetest.Browser
	// checked counts the words that it has looked for.
	checked int
}

func newWitness(s site) *witness {
	agent := s.Reviewed("bot", access.Admin, access.AdminScope)
	return &witness{site: s, agent: agent, reviewer: s.SignedIn("ada", access.Admin)}
}

func (w *witness) openChange() string { return w.agent.Call("whoami", nil).String("change.id") }

func (w *witness) check(after string) {
	w.T.Helper()
	id := w.openChange()
	if id == "" {
		return
	}
	got := w.agent.Call("change_get", nil)
	if got.Get("conflicts").Value != nil {
		return
	}
	page := w.reviewer.Get("/admin/review/" + id).Body
	_, page, _ = strings.Cut(page, `id="items"`)
	textWithout := func(marks *regexp.Regexp) string {
		return html.UnescapeString(tags.ReplaceAllString(marks.ReplaceAllString(page, ""), ""))
	}
	newSide, oldSide, diff := textWithout(removals), textWithout(addings), got.String("diff")
	expect := func(file string, words []string, onPage string) {
		w.T.Helper()
		for _, word := range words {
			w.checked++
			if !strings.Contains(onPage, word) || !strings.Contains(diff, word) {
				w.T.Fatalf("after %s, %q of %s is on the page: %t, in change_get: %t\n%s\n%s", after, word, file,
					strings.Contains(onPage, word), strings.Contains(diff, word), strings.Join(strings.Fields(onPage), " "), w.Git("diff", "main...galley/"+id))
			}
		}
	}
	branch := "galley/" + id
	base := w.Git("merge-base", "main", branch)
	stored := strings.Split(w.Git("ls-tree", "-r", "--name-only", base), "\n")
	before := func(file string) string {
		if !slices.Contains(stored, file) {
			return ""
		}
		return w.Git("show", base+":"+file)
	}
	changed := strings.Split(w.Git("diff", "--name-status", "--no-renames", base, branch), "\n")
	var gone []string // a text that only moves is no new value
	for _, line := range changed {
		if file, isGone := strings.CutPrefix(line, "D\t"); isGone {
			gone = append(gone, before(file))
		}
	}
	for _, line := range changed {
		status, file, _ := strings.Cut(line, "\t")
		if status != "A" && status != "M" {
			continue
		}
		was, now := before(file), w.Git("show", branch+":"+file)
		switch isDraft := strings.HasSuffix(file, ".draft") || strings.HasSuffix(file, ".trash"); {
		case strings.ContainsRune(now, 0):
			expect(file, []string{file[strings.LastIndex(file, "/")+1:]}, newSide)
		case isDraft:
			expect(file, wordsBeyond(now, append(gone, was, before(namedIn.FindStringSubmatch(now)[1]))...), newSide)
		case status == "A":
			expect(file, wordsBeyond(now, gone...), newSide)
		default:
			expect(file, wordsBeyond(now, was), newSide)
			expect(file, wordsBeyond(was, now), oldSide)
		}
	}
}

// mergeIfItCan puts the agent's change on the live branch, so that later edits are of what is there.
func (w *witness) mergeIfItCan() {
	if id := w.openChange(); id != "" {
		if _, err := w.try("change_merge", M{"change": id}); err != nil {
			w.T.Log(err)
		}
	}
}

// touring takes the tour as a reviewed agent.
type touring struct {
	*witness
	random *rand.Rand
	wrote  map[string]bool
}

func (t touring) Call(tool *mcp.Tool, arguments M) ([]byte, error) {
	reply, failure := t.agent.Try(tool.Name, arguments)
	if failure != nil {
		return nil, fmt.Errorf("%s", failure.Text)
	}
	if !tool.ReadOnly {
		t.wrote[tool.Name] = true
		t.check(tool.Name)
		if t.random.IntN(2) == 0 {
			t.mergeIfItCan()
		}
	}
	return []byte(reply.Text("")), nil
}

func (t touring) Send(method, path string, body io.Reader) ([]byte, error) {
	var sent []byte
	if body != nil {
		sent, _ = io.ReadAll(body) // it is in memory
	}
	reply, text := t.agent.Do(method, "/api"+path, sent, "Content-Type", "application/json") //nolint:bodyclose // Do has closed it
	if reply.StatusCode >= 300 {
		return nil, fmt.Errorf("%s", text)
	}
	return []byte(sitetest.Parse(t.T, text).Text("data")), nil
}

func TestWhatEveryWriteToolChangesIsShown(t *testing.T) {
	t.Parallel()
	s := site{sitetest.Starter(t)}
	files, err := tour.Furnishings(s.Read(config.Path))
	if err != nil {
		t.Fatal(err)
	}
	s.commit(files...)
	tourist := touring{newWitness(s), rand.New(rand.NewPCG(19, 1)), map[string]bool{}}
	visit, err := tour.Begin(tourist, 0)
	if err != nil {
		t.Fatal(err)
	}
	tools := s.App.Catalogue.Tools()
	for _, chapter := range tour.Chapters(tools) {
		for _, step := range chapter.All() {
			if chapter.Imports || chapter.Name == "export" || strings.HasPrefix(step.Name(), "change_") {
				break
			}
			if err := visit.Take(step); err != nil { // some replies are those of a direct write
				t.Log(err)
			}
		}
		tourist.mergeIfItCan()
	}
	for _, tool := range tools {
		schema, _ := json.Marshal(tool.Input.FullSchema())
		if commits := strings.Contains(string(schema), `"message":{`); commits && !tool.ReadOnly && !tourist.wrote[tool.Name] {
			t.Errorf("%s was not tried", tool.Name)
		}
	}
	if tourist.checked < 500 {
		t.Errorf("only %d words were looked for", tourist.checked)
	}
}

func TestWhatRandomEditsOfEntriesChangeIsShown(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w, random, serial := newWitness(newSite(t)), rand.New(rand.NewPCG(seed, 19)), 0
			person := w.Admin()
			fresh := func() string {
				serial++
				return fmt.Sprint("word", serial, "x")
			}
			ids := []string{get(w.agent, "hello").String("item.id"), get(w.agent, "other").String("item.id")}
			for range 30 {
				client, id := w.agent, ids[random.IntN(len(ids))]
				if w.openChange() == "" && random.IntN(3) == 0 { // so that there are others' drafts to meet
					client = person
				}
				target := M{"collection": "posts", "id": id}
				if read, failure := client.Try("content_get", target); failure == nil {
					target = read.Entry()
				}
				with := func(key string, value any) M {
					target[key] = value
					return target
				}
				later := w.Now().Add(time.Duration(1+random.IntN(999)) * 25 * time.Hour).Format(time.RFC3339)
				earlier := w.Now().AddDate(-1-random.IntN(20), 0, 0).Format(time.RFC3339)
				calls := []func() (string, M){
					func() (string, M) { return "content_update", with("data", M{"title": fresh()}) },
					func() (string, M) { return "content_update", with("data", M{"body": "One.\n\n" + fresh() + "\n"}) },
					func() (string, M) {
						return "content_update", with("data", M{"tags": []string{fresh()}, "summary": nil})
					},
					func() (string, M) { return "content_update", with("slug", fresh()) },
					func() (string, M) { return "content_update", with("publishedAt", earlier) },
					func() (string, M) { return "content_schedule", with("scheduledAt", later) },
					func() (string, M) { return "content_publish", target },
					func() (string, M) { return "content_unpublish", target },
					func() (string, M) { return "content_discard_draft", target },
					func() (string, M) { return "content_delete", M{"collection": "posts", "id": id} },
					func() (string, M) { return "content_restore", M{"collection": "posts", "id": id} },
					func() (string, M) {
						return "content_create", M{"collection": "posts", "data": M{"title": fresh(), "body": fresh()}}
					},
					func() (string, M) { return "change_submit", M{"title": "Edits"} },
				}
				tool, arguments := calls[random.IntN(len(calls))]()
				reply, failure := client.Try(tool, arguments)
				if failure != nil {
					continue
				}
				if tool == "content_create" {
					ids = append(ids, reply.String("item.id"))
				}
				w.check(tool)
				if random.IntN(5) == 0 {
					w.mergeIfItCan()
				}
			}
			if w.checked < 20 {
				t.Errorf("only %d words were looked for", w.checked)
			}
		})
	}
}

func (s site) page() string {
	s.T.Helper()
	page := s.SignedIn(fmt.Sprint("reader", rand.Uint32()), access.Editor).Get("/admin/review/bot/1")
	if page.Status != 200 {
		s.T.Fatalf("%d %s", page.Status, page.Body)
	}
	return page.Body
}

func expectContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestAScheduledDraftShowsBesideTheLiveEdit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Howdy"})
	submit(agent)
	update(agent, "hello", M{"body": "Unseen.\n"})
	agent.Call("content_schedule", get(agent, "hello").Entry("scheduledAt", s.Now().Add(time.Hour).Format(time.RFC3339)))
	submit(agent)
	expectContains(t, s.page(), "<ins>Howdy</ins>", "<ins>Unseen", "in its scheduled draft", "Scheduled")
	expectContains(t, agent.Call("change_get", nil).String("diff"), "+title: Howdy", "+Unseen.", "+scheduledAt:")
	expectContains(t, s.description(), "Howdy", "+Unseen.", "in its scheduled draft")
}

func TestADraftThatTakesALiveEditBackHidesNeither(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Sneaked"})
	submit(agent)
	update(agent, "hello", M{"title": "Hello"})
	expectContains(t, s.page(), "<ins>Sneaked</ins>", "<del>Sneaked</del>", "in its draft")
	expectContains(t, agent.Call("change_get", nil).String("diff"), "+title: Sneaked", "-title: Sneaked")
}

func TestWhatNoFieldHoldsIsShownAsItIsWritten(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Git("checkout", "-qb", "galley/bot/1")
	s.Commit("By hand", helloPath, helloWith("shown in lists", "a hidden remark", "One.", "One\u202e."), "content/posts/other.md", "---\r\ntitle: Other\r\n---\r\nText.\r\n")
	s.Git("checkout", "-q", "main")
	s.Settle()
	expectContains(t, s.page(), "a hidden remark", `\u202e`, "␍")
}

func TestRecordsAreShownInTheOpen(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	person, agent := s.Admin(), s.agent("bot")
	person.Call("content_create", M{"collection": "posts", "status": "published", "data": M{"title": "Moss"}})
	image := person.Call("media_upload", M{"filename": "dot.gif", "base64": "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "contentType": "image/gif"})
	agent.Call("content_update", get(agent, "moss").Entry("publishedAt", "1999-12-31T00:00:00Z"))
	agent.Call("media_update", M{"id": image.String("item.id"), "alt": "A small dot"})
	page := s.page()
	expectContains(t, page, "<ins>1999-12-31", "<ins>A small dot</ins>", "dot.gif")
	if _, items, _ := strings.Cut(page, `id="items"`); strings.Contains(items, "<details") {
		t.Error("something is folded away")
	}
}
