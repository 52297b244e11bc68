package durability_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

var rounds = flag.Int("rounds", 6, "how many concurrent histories to check")

// titles is a site as the model has it: the titles of a few posts, "" for one
// that does not exist. No title is used twice, so each stands for a _rev.
type titles [3]string

// request is a call as the model has it. Its answer is a titles for a read, and
// for a write whether it was taken.
type request struct {
	// reads are the posts that a read shows.
	reads [len(titles{})]bool
	// A write gives each post that has a title in to that title, if all have those in from.
	from, to titles
}

var siteModel = porcupine.Model{
	Init: func() any { return titles{} },
	Step: func(state, input, output any) (bool, any) {
		was, asked := state.(titles), input.(request)
		now, shown, fits := was, titles{}, true
		for i := range was {
			if asked.reads[i] {
				shown[i] = was[i]
			}
			if asked.to[i] != "" {
				now[i], fits = asked.to[i], fits && was[i] == asked.from[i]
			}
		}
		if asked.to == (titles{}) {
			return output == shown, was
		}
		if !fits {
			now = was
		}
		return output == fits, now
	},
}

// history is the calls that clients made on the posts of one round.
type history struct {
	t     *testing.T
	round string
	clock atomic.Int64
	mu    sync.Mutex
	calls []porcupine.Operation
}

func (h *history) note(asked request, call func() any) {
	began := h.clock.Add(1)
	answer := call()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(h.calls, porcupine.Operation{Input: asked, Call: began, Output: answer, Return: h.clock.Add(1)})
}

// racer is a client that remembers what it last saw of each post.
type racer struct {
	*history
	client     *sitetest.Client
	seen, revs titles
}

func (r *racer) slug(i int) string { return fmt.Sprint(r.round, "-", i) }

// try calls a tool that may be refused with a code that ends in refusal.
func (r *racer) try(refusal, tool string, arguments M) (_ sitetest.JSON, taken bool) {
	answer, failure := r.client.Try(tool, arguments)
	if failure != nil && (refusal == "" || !strings.HasSuffix(failure.Code, refusal)) {
		r.t.Errorf("%s: %s", tool, failure.Text)
	}
	return answer, failure == nil
}

func (r *racer) get(i int) {
	var asked request
	asked.reads[i] = true
	r.note(asked, func() any {
		var shown titles
		answer, _ := r.try("NOT_FOUND", "content_get", M{"collection": "posts", "id": r.slug(i)})
		shown[i] = answer.String("item.data.title")
		r.seen[i], r.revs[i] = shown[i], answer.String("_rev")
		return shown
	})
}

// survey reads all posts at once, from an index.
func (r *racer) survey(tool string, arguments M, title string) {
	r.note(request{reads: [...]bool{true, true, true}}, func() any {
		var shown titles
		answer, _ := r.try("", tool, arguments)
		for n := range shown {
			item := answer.Get(fmt.Sprint("items.", n))
			for i := range shown {
				if item.String("slug") == r.slug(i) {
					shown[i] = item.String(title)
				}
			}
		}
		return shown
	})
}

// write gives posts new titles in one commit. It creates those that the racer has not seen.
func (r *racer) write(posts ...int) {
	var asked request
	var calls []M
	for _, i := range posts {
		asked.from[i], asked.to[i] = r.seen[i], fmt.Sprint(r.round, " ", r.clock.Add(1))
		tool, arguments := "content_create", M{"collection": "posts", "slug": r.slug(i)}
		if r.seen[i] != "" {
			tool, arguments = "content_update", M{"collection": "posts", "id": r.slug(i), "_rev": r.revs[i]}
		}
		arguments["status"], arguments["data"] = "published", M{"title": asked.to[i]}
		calls = append(calls, M{"tool": tool, "arguments": arguments})
	}
	r.note(asked, func() any {
		tool, arguments := "batch", M{"calls": calls}
		if len(calls) == 1 {
			tool, arguments = calls[0]["tool"].(string), calls[0]["arguments"].(M)
		}
		_, taken := r.try("CONFLICT", tool, arguments)
		return taken
	})
}

func (r *racer) act(random *rand.Rand) {
	i := random.IntN(len(r.seen))
	switch other := (i + 1) % len(r.seen); random.IntN(6) {
	case 0:
		r.survey("content_list", M{"collection": "posts", "where": M{"title": M{"contains": r.round + " "}}}, "data.title")
	case 1:
		r.survey("search", M{"query": r.round}, "title")
	case 2:
		r.get(i)
		r.get(other)
		r.write(i, other)
	case 3:
		r.write(i) // on what it saw a while ago
	default:
		r.get(i)
		r.write(i)
	}
}

// race has clients act at once on posts of their own round.
func race(t *testing.T, clients []*sitetest.Client, round int) []porcupine.Operation {
	h := &history{t: t, round: fmt.Sprintf("round%03d", round)}
	var racing sync.WaitGroup
	for n, client := range clients {
		racing.Go(func() {
			r, random := &racer{history: h, client: client}, rand.New(rand.NewPCG(*seed, uint64(round*len(clients)+n)))
			for range 20 {
				r.act(random)
			}
		})
	}
	racing.Wait()
	last := &racer{history: h, client: clients[0]} // alone, so that the history ends with a write that is taken, one that is not, and a read
	last.get(0)
	last.write(0)
	last.write(0)
	last.get(0)
	return h.calls
}

func TestHistoriesAreLinearizable(t *testing.T) {
	site := sitetest.Serve(newBlog(gittest.New(t)), app.Options{})
	var clients []*sitetest.Client
	for n := range 8 {
		clients = append(clients, site.Direct(fmt.Sprint("racer", n), access.Editor))
	}
	var calls []porcupine.Operation
	for round := range *rounds {
		if calls = race(t, clients, round); !porcupine.CheckOperations(siteModel, calls) {
			t.Fatalf("round %d has no order:\n%s", round, strings.ReplaceAll(fmt.Sprint(calls), "} {0 ", "\n"))
		}
	}
	t.Logf("%d rounds, the last of %d calls", *rounds, len(calls))

	end := len(calls) - 1
	for name, falsify := range map[string]func(calls []porcupine.Operation){
		"a stale read":                  func(calls []porcupine.Operation) { calls[end].Output = calls[end-3].Output },
		"a write taken on a stale _rev": func(calls []porcupine.Operation) { calls[end-1].Output = true },
		"a refused write that shows":    func(calls []porcupine.Operation) { calls[end].Output = calls[end-1].Input.(request).to },
		"a needless refusal":            func(calls []porcupine.Operation) { calls[end-2].Output = false },
	} {
		falsified := slices.Clone(calls)
		if falsify(falsified); porcupine.CheckOperations(siteModel, falsified) {
			t.Errorf("the check passes %s", name)
		}
	}
}
