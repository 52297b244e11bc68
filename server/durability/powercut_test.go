package durability_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/disk/disktest"
)

var (
	cuts = flag.Int("cuts", 280, "how many power cuts to try")
	seed = flag.Uint64("seed", 1, "the seed of all random choices")
)

// pick returns a moment or, one time in three, the first acknowledgement after it, when most is owed.
func (r *recording) pick(random *rand.Rand, at disktest.Moment) disktest.Moment {
	if i := slices.IndexFunc(r.states, func(s state) bool { return s.at >= at }); i >= 0 && random.IntN(3) == 0 {
		return r.states[i].at
	}
	return at
}

// ordeal is a power cut, and what else happens before the site is opened for good.
type ordeal int

const (
	cutOnly ordeal = iota
	cutAgainInRecovery
	killedThenCutInRecovery
	ordeals
)

func (o ordeal) String() string {
	return [...]string{"a cut", "a cut, and another in recovery", "a kill, and a cut in recovery"}[o]
}

// survives reports what, if anything, a power cut breaks.
func (r *recording) survives(t *testing.T, cut disktest.Cut, how ordeal) error {
	was, coming := r.around(cut.At)
	from, last := r.disk, cut
	if how != cutOnly {
		first, remove := scratch(t)
		defer remove()
		var err error
		if how == killedThenCutInRecovery {
			from, err = r.disk.Kill(cut.At, first)
		} else {
			err = r.disk.Cut(cut, first)
			from = disktest.Record(first, syncsItself)
		}
		must(t, err)
		began, recovering := from.Now(), siteIn(t, first, from)
		if err := recovering.open(); err != nil {
			return fmt.Errorf("it does not open: %w", err)
		}
		must(t, recovering.close())
		last.At = began + disktest.Moment(rand.New(rand.NewPCG(cut.Seed, 0)).IntN(int(from.Mark()-began)+1))
	}
	folder, remove := scratch(t)
	defer remove()
	must(t, from.Cut(last, folder))
	s := siteIn(t, folder, disktest.Hasty{})
	defer s.close() // only after a failure is it still open
	var err error
	if !s.isBare() {
		err = r.servesPlainGit(s, was, coming)
	}
	if err == nil {
		err = r.reopen(s, was, coming)
	}
	if err == nil {
		err = r.goOn(s, was.next)
	}
	if err != nil {
		return fmt.Errorf("after %v in %s: %w", how, r.stepName(was.next), err)
	}
	return nil
}

// servesPlainGit checks that Git can use a checkout before Galley has run again, and finds the acknowledged writes.
func (r *recording) servesPlainGit(s *site, was, coming state) error {
	if complaints, err := s.Try("rev-list", "--objects", "--quiet", "--branches", "main"); err != nil || complaints != "" {
		return errors.Join(fmt.Errorf("plain Git cannot read it: %s", complaints), err)
	}
	branches, err := s.branches()
	if at := branches["main"]; at != was.branches["main"] && at != coming.branches["main"] && !r.passedThrough(state{branches: branches}, was, coming) {
		return fmt.Errorf("plain Git finds main at %s, and it was at %s", at, was.branches["main"])
	}
	return err
}

func TestPowerCuts(t *testing.T) {
	for _, story := range stories {
		t.Run(story.name, func(t *testing.T) {
			t.Parallel()
			r, random := record(t, story), rand.New(rand.NewPCG(*seed, 0))
			first, last := r.states[0].at, r.states[len(r.states)-1].at
			count, failures := (*cuts+len(stories)-1)/len(stories), 0
			for i := 0; i < count && failures < 3; i++ {
				cut := disktest.Cut{At: r.pick(random, first+disktest.Moment(random.IntN(int(last-first)+1))), Seed: random.Uint64()}
				if err := r.survives(t, cut, []ordeal{cutOnly, cutAgainInRecovery, cutOnly, killedThenCutInRecovery}[i%4]); err != nil {
					t.Errorf("cut %d: %v", i, err)
					failures++
				}
			}
			t.Logf("%d cuts among %d moments", count, last-first)
		})
	}
}

// A process that is killed between writing a record and syncing it leaves one that the next start can read and a cut can still take.
func TestRecoveryBuildsOnNoRecordThatACutCanTake(t *testing.T) {
	t.Parallel()
	r, random := record(t, stories[0]), rand.New(rand.NewPCG(*seed, 0))
	var moments []disktest.Moment
	for _, sync := range r.disk.Syncs() {
		if strings.Contains(sync, "(*Journal).Append") {
			moments = append(moments, slices.DeleteFunc(r.disk.Awaiting(sync), func(at disktest.Moment) bool { return at < r.states[0].at })...)
		}
	}
	for try := range 60 {
		if err := r.survives(t, disktest.Cut{At: moments[try%len(moments)], Seed: random.Uint64()}, killedThenCutInRecovery); err != nil {
			t.Fatalf("try %d: %.300v", try, err)
		}
	}
}
