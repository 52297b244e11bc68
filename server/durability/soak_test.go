package durability_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

var soakTime = flag.Duration("soak", 0, "how long the soak runs; without it, the person does each thing once")

const soakClients = 64

// agent is a client that keeps rewriting a post of its own.
type agent struct {
	*sitetest.Client
	t    *testing.T
	slug string
	// written counts its acknowledged writes. Each makes that count the post's title.
	written int
	uploads []string
	busy    int
}

func (a *agent) title(n int) string { return fmt.Sprintf("%s write %d", a.slug, n) }

// call repeats a call for as long as it is told that nothing was written and it should.
func (a *agent) call(tool string, arguments M) (sitetest.JSON, *sitetest.Failure) {
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		answer, failure := a.Try(tool, arguments)
		if failure == nil || failure.Code != "BUSY" || time.Now().After(deadline) {
			return answer, failure
		}
		a.busy++
	}
}

// write reads the agent's last write back, and makes the next on top of it.
func (a *agent) write() error {
	var failure *sitetest.Failure
	// While Git has the files out of step for a moment, readers see that as a hand edit.
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var post sitetest.JSON
		if post, failure = a.call("content_get", M{"collection": "posts", "id": a.slug}); failure != nil {
			continue
		}
		if title := post.String("item.data.title"); title != a.title(a.written) {
			failure = &sitetest.Failure{Text: fmt.Sprintf("it reads %q after %q", title, a.title(a.written))}
			continue
		}
		if _, failure = a.call("content_update", post.Entry("status", "published", "data", M{"title": a.title(a.written + 1)})); failure == nil {
			a.written++
			return nil
		} else if failure.Code != "CONFLICT" {
			break
		}
	}
	return errors.New(failure.Text)
}

func (a *agent) act(turn int) error {
	var failure *sitetest.Failure
	switch turn % 64 {
	case 0:
		name := fmt.Sprintf("%s-%d.pdf", a.slug, turn)
		if _, failure = a.call("media_upload", document(name, 2000)); failure == nil {
			a.uploads = append(a.uploads, name)
		}
	case 16:
		_, failure = a.call("search", M{"query": a.slug})
	case 32:
		_, failure = a.call("content_list", M{"collection": "posts", "limit": 5})
	default:
		return a.write()
	}
	if failure != nil {
		return errors.New(failure.Text)
	}
	return nil
}

// usage is what the process holds while the site is at rest.
type usage struct{ heap, goroutines, descriptors, commits int }

func measure(site *sitetest.Site) usage {
	site.CloseIdleConnections()
	time.Sleep(1500 * time.Millisecond) // for the checkpoint
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only sets pooled buffers aside
	runtime.ReadMemStats(&memory)
	now := usage{heap: int(memory.HeapAlloc), goroutines: runtime.NumGoroutine()}
	open, _ := os.ReadDir("/proc/self/fd") // none where there is no such folder
	for _, file := range open {
		// A pack stays open for as long as it exists, and repacking keeps those few.
		if target, _ := os.Readlink("/proc/self/fd/" + file.Name()); !strings.HasSuffix(target, ".pack") {
			now.descriptors++
		}
	}
	for range site.App.Site.Live().State.Commits() {
		now.commits++
	}
	return now
}

// within reports whether u has grown from before by no more than its longer history must cost.
func (u usage) within(before usage) bool {
	const bytesPerCommit, slack = 1500, 12 << 20 // each commit and revision stays in memory, in maps that grow by doubling
	return u.heap <= before.heap+slack+bytesPerCommit*(u.commits-before.commits) && u.goroutines <= before.goroutines+2 && u.descriptors <= before.descriptors+2
}

// TestSoak has many clients write through a real server while a person uses Git in the same checkout.
func TestSoak(t *testing.T) {
	dir := newBlog(gittest.New(t), "mine", "theirs", "shared")
	agents := make([]*agent, soakClients)
	for i := range agents {
		agents[i] = &agent{t: t, slug: fmt.Sprintf("agent%02d", i)}
		dir.Write(postPath(agents[i].slug), "---\ntitle: "+agents[i].title(0)+"\n---\nText.\n")
	}
	dir.Commit("Add a post for each agent")
	site := sitetest.Serve(dir, app.Options{})
	for _, a := range agents {
		a.Client = site.Direct(a.slug, access.Editor)
	}
	p := newPerson(site)

	var turns [soakClients]int
	together := func(work func()) {
		var stop atomic.Bool
		var working sync.WaitGroup
		defer working.Wait()
		defer stop.Store(true)
		for i, a := range agents {
			working.Go(func() {
				for first := true; (first || !stop.Load()) && !t.Failed(); first = false {
					turns[i]++
					time.Sleep(time.Duration(turns[i]%7) * 40 * time.Millisecond)
					if p.alone.Load() {
						continue
					}
					if err := a.act(i + turns[i]); err != nil {
						t.Errorf("%s: %v", a.slug, err)
					}
				}
			})
		}
		work()
	}
	together(func() { p.actFor(*soakTime / 5) }) // fills the caches and pools
	before := measure(site)
	together(func() { p.actFor(*soakTime * 4 / 5) })
	after := measure(site)
	for deadline := time.Now().Add(15 * time.Second); !after.within(before) && time.Now().Before(deadline); {
		after = measure(site)
	}
	if !after.within(before) {
		t.Errorf("the process has grown from %+v to %+v", before, after)
	}
	site.Stop()

	p.expectNothingLost()
	writes, busy := expectNothingLostOf(agents, dir)
	dir.ExpectClean()
	dir.ExpectSound()
	t.Logf("%d writes, %d told to wait; by hand: %v; from %+v to %+v", writes, busy, p.commands, before, after)
}

// expectNothingLostOf checks that the live branch has every acknowledged write, and the checkout the last.
func expectNothingLostOf(agents []*agent, dir gittest.Dir) (writes, busy int) {
	inHistory := map[string]bool{}
	for line := range strings.Lines(dir.Git("log", "--format=", "--full-history", "-p", "-U0", "main", "--", postPath("agent*")) + "\n") {
		inHistory[line] = true
	}
	for _, a := range agents {
		writes, busy = writes+a.written+len(a.uploads), busy+a.busy
		for n := 1; n <= a.written; n++ {
			if !inHistory["+title: "+a.title(n)+"\n"] {
				a.t.Errorf("%q is not in the history of main", a.title(n))
			}
		}
		if text := dir.Read(postPath(a.slug)); !strings.Contains(text, a.title(a.written)+"\n") {
			a.t.Errorf("the checkout has %q, want %q", text, a.title(a.written))
		}
		for _, name := range a.uploads {
			if !strings.Contains(dir.Read("media/"+name), name) {
				a.t.Errorf("the upload %s is lost", name)
			}
		}
	}
	return writes, busy
}
