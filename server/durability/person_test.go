package durability_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// patience is how long the soak's people and clients go on trying one thing.
const patience = time.Minute

// person uses the checkout with Git, as someone would who repeats a command that fails.
type person struct {
	gittest.Dir
	colleague gittest.Dir
	assistant *agent // edits the same post as they do
	random    *rand.Rand
	lines     map[string][]string // that they and their colleague have written, by file
	commands  map[string]int
	failure   error // of the last command
	// alone is set while they have asked the clients to wait.
	alone atomic.Bool
}

var mine, theirs, shared = postPath("mine"), postPath("theirs"), postPath("shared")

func newPerson(site *sitetest.Site) *person {
	return &person{
		Dir: site.Dir, colleague: site.Clone(), assistant: &agent{Client: site.Direct("assistant", access.Editor)},
		random: rand.New(rand.NewPCG(*seed, 0)), lines: map[string][]string{}, commands: map[string]int{},
	}
}

// until repeats a step until it works.
func (p *person) until(what string, works func() bool) {
	p.T.Helper()
	for start := time.Now(); !works(); p.commands[what+" again"]++ {
		if !p.alone.Load() && time.Since(start) > patience/6 { // on a slow machine a pull can outlast every pause that Galley makes for it
			p.commands[what+" alone"]++
			p.alone.Store(true)
			defer p.alone.Store(false)
			start = time.Now()
		}
		if time.Since(start) > patience || p.T.Failed() {
			p.T.Fatalf("the person's %s never works: %.600v\n%.600s\n%s", what, p.failure, p.Git("--no-optional-locks", "status", "--short"), p.Git("reflog", "-8"))
		}
	}
	p.commands[what]++
}

func (p *person) succeeds(args ...string) bool {
	_, p.failure = p.Try(args...)
	return p.failure == nil
}

func (p *person) insist(args ...string) {
	p.T.Helper()
	p.until(args[0], func() bool { return p.succeeds(args...) })
}

func (p *person) write(in gittest.Dir, file string) {
	line := fmt.Sprintf("line %d\n", len(p.lines[file]))
	p.lines[file] = append(p.lines[file], line)
	in.Write(file, in.Read(file)+line)
}

func (p *person) isCommitted(file string) bool {
	committed, _ := p.Try("show", "HEAD:"+file) // an error is not what the file holds
	return committed == strings.TrimSuffix(p.Read(file), "\n")
}

func (p *person) commit() {
	p.until("commit", func() bool {
		return p.isCommitted(mine) || (p.succeeds("add", mine) && p.succeeds("commit", "-qm", "Mine"))
	})
}

// actFor does each thing once, and then things at random until the time is up.
func (p *person) actFor(length time.Duration) {
	acts := []func(){p.stash, p.unstage, p.visitBranch, p.pull, p.collectGarbage, p.share}
	for i, end := 0, time.Now().Add(length); (i < len(acts) || time.Now().Before(end)) && !p.T.Failed(); i++ {
		p.write(p.Dir, mine)
		if i < len(acts) {
			acts[i]()
		} else {
			acts[p.random.IntN(len(acts))]()
		}
		p.commit()
	}
}

func (p *person) stash() {
	edited := p.Read(mine)
	p.until("stash", func() bool { return p.succeeds("stash", "-q") || p.Read(mine) != edited })
	p.insist("checkout", "stash@{0}", "--", mine)
	p.insist("stash", "clear")
}

func (p *person) unstage() {
	p.insist("add", mine)
	p.insist("reset", "-q")
}

// visitBranch forces its way back if Git takes a write that landed as it left for the person's own.
func (p *person) visitBranch() {
	p.commit()
	p.insist("checkout", "-qB", "topic")
	p.until("checkout", func() bool { return p.succeeds("checkout", "-q", "main") || p.succeeds("checkout", "-qf", "main") })
}

// pull clears away a merge that Git began and could not commit.
func (p *person) pull() {
	p.commit()
	p.write(p.colleague, theirs)
	p.colleague.Commit("Theirs")
	p.until("pull", func() bool {
		if p.succeeds("pull", "-q", "--no-rebase", "--no-edit", p.colleague.Path, "main") {
			return true
		}
		failure := p.failure
		if p.Read(".git/MERGE_HEAD") != "" {
			p.insist("merge", "--abort")
		}
		if !p.isCommitted(theirs) {
			p.insist("restore", "--source=HEAD", "--staged", "--worktree", theirs)
		}
		p.failure = failure
		return false
	})
}

// collectGarbage may fail, when a pack goes away under Git.
func (p *person) collectGarbage() {
	p.commands[fmt.Sprint("gc that works: ", p.succeeds("gc", "-q", "--prune=now"))]++
}

// share edits a post by hand and has a tool write it at once, which commits the hand edit first.
func (p *person) share() {
	p.write(p.Dir, shared)
	p.until("edit beside a tool", func() bool {
		post, failure := p.assistant.call("content_get", M{"collection": "posts", "id": "shared"})
		if failure == nil {
			_, failure = p.assistant.call("content_update", post.Entry("status", "published", "data", M{"title": fmt.Sprint(len(p.lines[shared]))}))
		}
		p.failure = fmt.Errorf("%+v", failure)
		return failure == nil
	})
}

func (p *person) expectNothingLost() {
	for file, lines := range p.lines {
		if text := p.Read(file); !strings.HasSuffix(text, strings.Join(lines, "")) {
			p.T.Errorf("%s lacks some of the people's %d lines:\n%s", file, len(lines), text)
		}
	}
}
