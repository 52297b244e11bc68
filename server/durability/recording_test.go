package durability_test

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/odb"
)

// recording is a story as it went without a fault.
type recording struct {
	story
	steps []step
	dir   gittest.Dir
	disk  *disktest.Recorder
	// states are the site before the first step and at each acknowledgement.
	states []state
}

// state is what a site was at a moment, and so what it owes from then on.
type state struct {
	at disktest.Moment
	// next is the step that is under way, or comes next.
	next        int
	branches    map[string]odb.Hash
	uncommitted string
	answers     map[string]string // nil within a step
}

// syncsItself picks out what bbolt and `git pack-objects` write and sync on their own.
func syncsItself(file string) bool {
	return file == ".git/galley/accounts.db" || path.Dir(file) == ".git/objects/pack"
}

func record(t *testing.T, of story) *recording {
	t.Helper()
	r := &recording{story: of, dir: gittest.New(t)}
	r.steps = append([]step{starting}, of.prepare(r.dir)...)
	r.disk = disktest.Record(r.dir.Path, syncsItself)
	s := siteIn(t, r.dir.Path, r.disk)
	defer s.close()
	now, err := s.state()
	must(t, err)
	now.at = r.disk.Mark()
	r.states = []state{now}
	var noting sync.Mutex
	s.acknowledged = func() {
		noting.Lock()
		defer noting.Unlock()
		branches, err := s.branches()
		if err != nil {
			t.Error(err)
		}
		r.states = append(r.states, state{at: r.disk.Now(), next: now.next, branches: branches, uncommitted: now.uncommitted})
	}
	for i, step := range r.steps {
		must(t, step.do(s))
		at, earlier := r.disk.Mark(), now
		now, err = s.state()
		must(t, err)
		if now.at, now.next = at, i+1; s.app == nil {
			now.answers = earlier.answers
		}
		r.states = append(r.states, now)
	}
	return r
}

func (s *site) branches() (map[string]odb.Hash, error) {
	return (&gitdir.Dir{Common: filepath.Join(s.Path, ".git")}).Branches("")
}

func (s *site) state() (now state, err error) {
	if now.branches, err = s.branches(); err == nil && s.app != nil {
		now.answers, err = s.answers()
	}
	if err != nil {
		return now, err
	}
	now.uncommitted, err = s.uncommitted()
	return now, err
}

// around returns the last state at a moment, and the one that the site was then on its way to.
func (r *recording) around(at disktest.Moment) (was, coming state) {
	i := slices.IndexFunc(r.states, func(s state) bool { return s.at > at })
	if i < 0 {
		i = len(r.states)
	}
	if was = r.states[i-1]; i == len(r.states) || (was.at == at && was.answers != nil) {
		return was, was
	}
	for r.states[i].next == was.next { // other writers of the step may be further on
		i++
	}
	return was, r.states[i]
}

// before returns the state in which a step began.
func (r *recording) before(step int) state {
	return r.states[slices.IndexFunc(r.states, func(s state) bool { return s.next == step })]
}

// reopen opens a site that was interrupted between two states, and checks that it is wholly in one of them.
func (r *recording) reopen(s *site, was, coming state) error {
	if err := s.open(); err != nil {
		return fmt.Errorf("it does not open: %w", err)
	}
	now, err := s.state()
	if err != nil {
		return fmt.Errorf("it cannot be read: %w", err)
	}
	want := was
	switch {
	case maps.Equal(now.branches, coming.branches):
		want = coming
	case !maps.Equal(now.branches, was.branches) && !r.passedThrough(now, was, coming):
		return fmt.Errorf("the branches are\n%v, and were\n%v, on the way to\n%v", now.branches, was.branches, coming.branches)
	}
	if now.uncommitted != want.uncommitted {
		return fmt.Errorf("the checkout has\n%.1000q, want\n%.1000q", now.uncommitted, want.uncommitted)
	}
	for subject, answer := range was.answers {
		if coming.answers[subject] == answer && now.answers[subject] != answer {
			return fmt.Errorf("%s:\n%.600s, want\n%.600s", subject, now.answers[subject], answer)
		}
	}
	return s.sound()
}

// passedThrough reports whether a step of several commits had now on its way.
func (r *recording) passedThrough(now, was, coming state) bool {
	if was.next == len(r.steps) || !r.steps[was.next].several || len(now.branches) != len(was.branches) {
		return false
	}
	between, _ := r.dir.Try("rev-list", was.branches["main"].String()+".."+coming.branches["main"].String()) // an error names no commit of now
	return slices.Contains(strings.Fields(between), now.branches["main"].String())
}

// sound checks that Git finds nothing wrong, and no lock in its way.
func (s *site) sound() error {
	if err := s.Fsck(); err != nil {
		return err
	}
	for _, pattern := range []string{"*.lock", "refs/heads/*.lock", "refs/heads/*/*/*.lock"} {
		if locks, _ := filepath.Glob(filepath.Join(s.Path, ".git", pattern)); len(locks) > 0 { // the patterns are well formed
			return fmt.Errorf("locks are left: %v", locks)
		}
	}
	return nil
}

// goOn checks that a site which was interrupted in a step takes writes again.
func (r *recording) goOn(s *site, interrupted int) error {
	if !r.resumable {
		return errors.Join(creating(direct, "afterwards").do(s), s.close())
	}
	for _, step := range r.steps[min(interrupted, len(r.steps)-1) : len(r.steps)-1] {
		if err := step.do(s); err != nil {
			return fmt.Errorf("it cannot be resumed: %w", err)
		}
	}
	answers, err := s.answers()
	if want := r.states[len(r.states)-1].answers; err == nil && !maps.Equal(answers, want) {
		err = fmt.Errorf("resumed, it ends with\n%v, want\n%v", answers, want)
	}
	return errors.Join(err, s.close())
}

func (r *recording) stepName(i int) string {
	if i == len(r.steps) {
		return "the end"
	}
	return fmt.Sprintf("step %d (%s)", i, r.steps[i].name)
}
