package durability_test

import (
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
)

var modelTime = flag.Duration("model", 0, "how long the model test runs; without it, the person does each thing once")

// Agents write above the anchor of a shared page, and the person at its end.
const (
	anchor     = "ANCHOR"
	sharedPage = "---\ntitle: Shared\n---\n" + anchor + "\n\nMiddle.\n\nEnd.\n"
	// actsPerSite bounds the history that one site's oracle reads.
	actsPerSite = 40
)

var (
	sharedSlugs = []string{"one", "two"}
	removedMark = regexp.MustCompile(`(?m)^-.*mark-\d+-end`)
	markPattern = regexp.MustCompile(`mark-\d+-end`)
)

// model is one site on which a person and two agents work at once, and all that they were promised.
// Each save and each write adds a mark of its own to a page.
type model struct {
	*site
	t      *testing.T
	faulty *disktest.Faulty
	syncs  bool
	random *rand.Rand // the person's
	other  gittest.Dir
	serial atomic.Int64
	// working is held by each agent's call, so that the person can have the site to themselves.
	working sync.RWMutex

	mu           sync.Mutex
	acknowledged []string
	saved        []string
	// withdrawn are the pages that a finished Git command has removed.
	withdrawn []string
}

func newModel(t *testing.T, syncs bool, seed uint64) *model {
	dir := newBlog(gittest.New(t))
	dir.Commit("Share", postPath(sharedSlugs[0]), sharedPage, postPath(sharedSlugs[1]), sharedPage)
	origin := dir.Clone("--bare")
	dir.Git("remote", "add", "origin", origin.Path)
	dir.Git("fetch", "-q")
	m := &model{t: t, faulty: disktest.NewFaulty(disktest.Hasty{}), syncs: syncs, other: origin.Clone()}
	m.site, m.random = siteIn(t, dir.Path, m.faulty), rand.New(rand.NewPCG(seed, 0))
	m.serve()
	return m
}

func (m *model) serve() {
	var options app.Options
	options.Disk, options.Log, options.Watch = m.faulty, slog.New(slog.DiscardHandler), true
	options.Review = app.ReviewOptions{Sync: m.syncs, Remote: remote.Options{Interval: time.Second}}
	var err error
	m.app, err = app.Open(m.Path, options)
	must(m.t, err)
}

func (m *model) mark() string { return fmt.Sprintf("mark-%d-end", m.serial.Add(1)) }

func (m *model) note(list *[]string, text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	*list = append(*list, text)
}

// create has a tool make a page, and returns its path, or "" if the tool refused.
func (m *model) create(caller *access.Caller) string {
	mark := m.mark()
	page := M{"collection": "posts", "slug": mark, "status": "published", "data": M{"title": mark}}
	if _, err := m.call(caller, "content_create", page); err != nil {
		return ""
	}
	m.note(&m.acknowledged, mark)
	return postPath(mark)
}

func (m *model) writeDirectly(random *rand.Rand) {
	mark, slug := m.mark(), sharedSlugs[random.IntN(len(sharedSlugs))]
	edits := []M{{"find": anchor, "replace": mark + "\n" + anchor}}
	if _, err := m.call(direct, "content_edit", M{"collection": "posts", "id": slug, "edits": edits, "status": "published"}); err == nil {
		m.note(&m.acknowledged, mark)
	}
}

// propose writes to a change, which is merged now and then. A refusal promises nothing.
func (m *model) propose(random *rand.Rand) {
	m.create(reviewed)
	if random.IntN(4) == 0 {
		_, _ = m.call(direct, "change_merge", M{"change": string(m.app.Site.LastChange(reviewed.Name))})
	}
}

// play has the person do the acts while the agents work.
func (m *model) play(acts []act, seed uint64) {
	var stop atomic.Bool
	var agents sync.WaitGroup
	defer agents.Wait()
	defer stop.Store(true)
	for i, work := range []func(*rand.Rand){m.writeDirectly, m.propose} {
		agents.Go(func() {
			for random := rand.New(rand.NewPCG(seed, uint64(i+1))); !stop.Load(); {
				time.Sleep(time.Duration(random.IntN(30+400*i)) * time.Millisecond)
				m.working.RLock()
				if m.app != nil {
					work(random)
				}
				m.working.RUnlock()
			}
		})
	}
	for _, act := range acts {
		act.do(m)
		m.expectWithdrawnStaysOut("after " + act.name)
	}
}

func (m *model) expectWithdrawnStaysOut(when string) {
	if len(m.withdrawn) == 0 {
		return
	}
	back := m.Git(append([]string{"ls-tree", "--name-only", "main", "--"}, m.withdrawn...)...) +
		m.Git(append([]string{"ls-files", "--cached", "--others", "--"}, m.withdrawn...)...)
	if back != "" {
		m.t.Fatalf("%s, a withdrawn page is back: %s\n%s", when, back, m.Git("reflog", "-30", "main"))
	}
}

func marksIn(text string) map[string]bool {
	marks := map[string]bool{}
	for _, mark := range markPattern.FindAllString(text, -1) {
		marks[mark] = true
	}
	return marks
}

// looseText is all that a person can find outside Git's objects.
func (m *model) looseText() (text string) {
	for _, slug := range sharedSlugs {
		text += m.Read(postPath(slug))
	}
	kept, _ := fs.Glob(os.DirFS(m.Path), ".git/galley/saves/*/content/posts/*") // the pattern is well formed
	for _, file := range kept {
		text += m.Read(file)
	}
	return text
}

// judge is the oracle. The site must be closed.
func (m *model) judge() {
	m.expectWithdrawnStaysOut("at the end")
	onBranches := marksIn(m.Git("log", "--branches", "--format=", "-m", "-p", "-U0"))
	for _, mark := range m.acknowledged {
		if !onBranches[mark] {
			m.t.Errorf("the acknowledged write %s is on no branch", mark)
		}
	}
	// The person's own resets and stashes take saves off the branches.
	anywhere := marksIn(m.looseText() + m.Git("cat-file", "--batch-all-objects", "--batch"))
	for _, mark := range m.saved {
		if !anywhere[mark] {
			m.t.Errorf("the save %s is in no file and no Git object", mark)
		}
	}
	parents := map[string]string{}
	for line := range strings.Lines(m.Git("rev-list", "--reflog", "--parents")) {
		commit, of, _ := strings.Cut(line, " ")
		parents[commit] = of
	}
	for _, move := range (&gitdir.Dir{Common: m.Path + "/.git"}).Reflog("main") {
		if move.ByGalley && !move.From.IsZero() && !strings.Contains(parents[move.To.String()], move.From.String()) {
			m.Git("merge-base", "--is-ancestor", move.From.String(), move.To.String()) // Galley only ever moves main forward
		}
	}
	byTools := m.Git("log", "main", "--no-merges", "--grep=^Galley-Tool: content_", "--committer=Galley", "--format=%x00%H", "-p", "-U0")
	for commit := range strings.SplitSeq(byTools, "\x00") {
		if removedMark.MatchString(commit) {
			id, _, _ := strings.Cut(commit, "\n")
			m.t.Errorf("a tool's commit has removed a mark:\n%s\n%s", m.Git("log", "-4", "-p", "--format=fuller", id), m.Git("reflog", "main"))
		}
	}
	m.ExpectSound()
}

// TestModel plays a person against a direct and a reviewed agent. Every saved
// byte and acknowledged write must be found afterwards, and no command's result be undone.
func TestModel(t *testing.T) {
	for _, syncs := range []bool{false, true} {
		t.Run(fmt.Sprint("sync=", syncs), func(t *testing.T) {
			t.Parallel()
			for seed, end := *seed, time.Now().Add(*modelTime); ; seed++ {
				t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { runModel(t, syncs, seed) })
				if t.Failed() || time.Now().After(end) {
					break
				}
			}
		})
	}
}

func runModel(t *testing.T, syncs bool, seed uint64) {
	m := newModel(t, syncs, seed)
	defer m.close() // only after a failure is it still open
	var script []act
	for len(script) == 0 || (*modelTime > 0 && len(script) < actsPerSite) {
		for _, i := range m.random.Perm(len(acts)) {
			script = append(script, acts[i])
		}
	}
	m.play(script, seed)
	must(t, m.close())
	m.judge()
	if len(m.acknowledged) < len(acts) || len(m.withdrawn) == 0 {
		t.Error("too little happened to judge by")
	}
	kept := len(strings.Fields(m.Git("branch", "--list", "galley-kept/*")))
	t.Logf("%d writes, %d saves, %d pages withdrawn, %d branches kept", len(m.acknowledged), len(m.saved), len(m.withdrawn), kept)
}
