package durability_test

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/repo/disk/disktest"
)

var everyFault = flag.Bool("every-fault", false, "fail every disk call of every step in every way, and not a sample")

// failure is a way in which a disk goes wrong.
type failure struct {
	name  string
	cause syscall.Errno
	// goesOn says whether a call after the first fails too.
	goesOn func(disktest.Call) bool
}

var failures = []failure{
	{"a full disk", syscall.ENOSPC, func(call disktest.Call) bool { return call.Op != "remove" }},
	{"one I/O error", syscall.EIO, func(disktest.Call) bool { return false }},
	{"a dead disk", syscall.EIO, func(disktest.Call) bool { return true }},
}

// place is the nth call, from 0, that some line of the code makes in a step.
// Unlike a count of all calls, it does not depend on how goroutines take turns.
type place struct {
	caller string
	n      int
}

// counting returns a hook that tells fate the place of each call.
func counting(fate func(place, disktest.Call) error) func(disktest.Call) error {
	made := map[string]int{}
	return func(call disktest.Call) error {
		at := place{caller: call.Op + " by " + call.By}
		at.n = made[at.caller]
		made[at.caller]++
		return fate(at, call)
	}
}

// copyAt returns a copy of the site as it was before a step, on a disk that can fail.
func (r *recording) copyAt(t *testing.T, step int) (_ *site, _ *disktest.Faulty, _ *disktest.Recorder, done func()) {
	folder, remove := scratch(t)
	recorder, err := r.disk.Kill(r.before(step).at, folder)
	must(t, err)
	faulty := disktest.NewFaulty(recorder)
	s := siteIn(t, folder, faulty)
	if r.steps[step].name != starting.name {
		must(t, s.open())
	}
	if r.steps[step].name == stopping.name { // so that it has something to flush
		must(t, creating(direct, "flushed").do(s))
	}
	return s, faulty, recorder, func() {
		_ = s.close() // only after a failure is it still open
		remove()
	}
}

// expectClear checks that a caller is told what is wrong.
func expectClear(t *testing.T, err error, how failure) error {
	told := mcp.Explain(t.Context(), slog.New(slog.DiscardHandler), "", err)
	if told == nil || (told.Code != fault.Storage && told.Code != fault.Busy) || !strings.Contains(told.Message, how.cause.Error()) {
		return fmt.Errorf("the caller is told %+v of: %w", told, err)
	}
	return nil
}

// weathers has the disk fail in a step, and reports whether it came to that and what went wrong.
func (r *recording) weathers(t *testing.T, i int, at place, how failure) (injected bool, _ error) {
	s, faulty, recorder, remove := r.copyAt(t, i)
	defer remove()
	owed, err := s.state()
	must(t, err)
	faulty.SetHook(counting(func(here place, call disktest.Call) error {
		if here == at || (injected && how.goesOn(call)) {
			injected = true
			return how.cause
		}
		return nil
	}))
	refusal, isTool := r.steps[i].do(s), r.steps[i].name != stopping.name && r.steps[i].name != starting.name
	var during map[string]string
	if s.app != nil {
		during, err = s.answers()
	}
	faulty.SetHook(nil)
	switch {
	case err != nil:
		err = fmt.Errorf("reads fail: %w", err)
	case !isTool && refusal != nil && !errors.Is(refusal, how.cause):
		err = fmt.Errorf("the error hides its cause: %w", refusal)
	case isTool && refusal != nil:
		err = expectClear(t, refusal, how)
	}
	if err == nil && isTool {
		owed, err = r.resume(s, i, owed, during, refusal)
	}
	if err != nil {
		return injected, err
	}
	// What a failure has left half done must not cost a later write its durability.
	folder, removeCut := scratch(t)
	defer removeCut()
	must(t, recorder.Cut(disktest.Cut{At: recorder.Mark(), Seed: *seed}, folder))
	after := siteIn(t, folder, disktest.Hasty{})
	defer after.close()
	if err := r.reopen(after, owed, owed); err != nil {
		return injected, fmt.Errorf("after a power cut as well, %w", err)
	}
	return injected, nil
}

// resume checks, once the disk works again, that a step had the effect that its
// caller was told of, and that it or the next write then works. It returns the state after that.
func (r *recording) resume(s *site, i int, before state, during map[string]string, refusal error) (now state, err error) {
	if err := s.app.Site.MoveThroughFence(s.T.Context(), func(*core.Move) error { return nil }); err != nil {
		return now, fmt.Errorf("writes do not resume: %w", err)
	}
	if now.branches, err = s.branches(); err != nil {
		return now, err
	}
	moved, moves := !maps.Equal(now.branches, before.branches), !maps.Equal(r.before(i).branches, r.before(i+1).branches)
	switch told := fmt.Sprint(refusal); {
	case (refusal == nil || strings.Contains(told, "The write is saved")) && moved != moves:
		return now, fmt.Errorf("the write is not there, and its caller was told: %w", refusal)
	case strings.Contains(told, "Nothing was written") && (moved || during["content_list"] != before.answers["content_list"]):
		return now, fmt.Errorf("the write is there, and its caller was told: %w", refusal)
	case refusal != nil && (!moved || r.resumable):
		err = r.steps[i].do(s)
	}
	if err == nil && r.resumable {
		err = errors.Join(r.goOn(s, i+1), s.open())
	} else if err == nil {
		err = creating(direct, "afterwards").do(s)
	}
	if err == nil {
		now, err = s.state()
	}
	if err != nil {
		return now, fmt.Errorf("writes do not resume: %w", err)
	}
	if refusal != nil { // how a change ended is then left to the job that tidies up, which does not run here
		delete(now.answers, "change_list")
	}
	if want := r.before(i + 1).uncommitted; now.uncommitted != want {
		return now, fmt.Errorf("the checkout has\n%.1000q, want\n%.1000q", now.uncommitted, want)
	}
	return now, nil
}

// placesIn returns the disk calls of a step.
func (r *recording) placesIn(t *testing.T, i int) (places []place) {
	s, faulty, _, remove := r.copyAt(t, i)
	defer remove()
	faulty.SetHook(counting(func(at place, _ disktest.Call) error {
		places = append(places, at)
		return nil
	}))
	must(t, r.steps[i].do(s))
	faulty.SetHook(nil)
	return places
}

// waysAt picks the failures to try at a call: by default one for each place in
// the code, and now and then one more in another story.
func waysAt(tried *sync.Map, story string, at place, turn int) []failure {
	if *everyFault {
		return failures
	}
	const oneIn = 6
	_, again := tried.LoadOrStore(at.caller, true)
	if _, inStory := tried.LoadOrStore(story+at.caller, true); again && (inStory || turn%oneIn != 0) {
		return nil
	}
	return failures[(turn+turn/oneIn)%len(failures):][:1]
}

func TestDiskFaults(t *testing.T) {
	var tried sync.Map
	var total atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d faults injected in all", total.Load()); total.Load() == 0 {
			t.Error("no fault was injected")
		}
	})
	for _, story := range stories {
		t.Run(story.name, func(t *testing.T) {
			t.Parallel()
			r, injected := record(t, story), 0
			for i, step := range r.steps {
				if step.several || step.name == checkpoint.name {
					continue
				}
				for n, at := range r.placesIn(t, i) {
					for _, how := range waysAt(&tried, story.name, at, i+n) {
						reached, err := r.weathers(t, i, at, how)
						if err != nil {
							t.Errorf("%s in %s, from %s (call %d): %v", how.name, r.stepName(i), at.caller, at.n+1, err)
						}
						if reached {
							injected++
						}
					}
				}
			}
			t.Logf("%d faults injected", injected)
			total.Add(int64(injected))
		})
	}
}
