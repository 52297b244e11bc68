package durability_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/disk/disktest"
)

const (
	onlyForPeople = "it keeps a second replay from undoing what a person has done with Git since, and no story has both"
	madeAgain     = "a mark that is lost is made again at the next start"
)

// spareSyncs are those that no story misses, and why.
var spareSyncs = map[string]string{
	"core.(*Site).MarkFormat in disk.keep":    madeAgain,
	"core.(*Site).MarkFormat in disk.keep #2": madeAgain,
	"odb.(*Store).InstallDurably #2":          "the journal stays until the checkpoint has synced that folder again",
	"journal.(*Journal).Clear":                onlyForPeople,
	"journal.(*Journal).erase":                onlyForPeople,
}

// incidental is what changes in a sync's name with any edit: the numbers of lines and closures.
var incidental = regexp.MustCompile(`(\.func\d+)?:\d+`)

// exposure is the moments of a story at which only one sync protects something.
type exposure struct {
	*recording
	moments []disktest.Moment
}

// TestEachSyncIsMissed takes out one sync at a time, and looks for a power cut
// that then does harm. That shows that TestPowerCuts would notice.
func TestEachSyncIsMissed(t *testing.T) {
	bySync := map[string][]exposure{}
	for _, story := range stories {
		r := record(t, story)
		for _, sync := range r.disk.Syncs() {
			if moments := r.disk.Exposed(sync); len(moments) > 0 {
				bySync[sync] = append(bySync[sync], exposure{r, moments})
			}
		}
	}
	inOrderOfLines := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	count := map[string]int{}
	for _, sync := range slices.SortedFunc(maps.Keys(bySync), inOrderOfLines) {
		name := incidental.ReplaceAllString(sync, "")
		if count[name]++; count[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, count[name])
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for spare, reason := range spareSyncs {
				if _, function, _ := strings.Cut(spare, "."); strings.HasSuffix(name, function) { // a closure bears the package that it was inlined in
					t.Skip(reason)
				}
			}
			expectMissed(t, sync, bySync[sync])
		})
	}
}

func expectMissed(t *testing.T, sync string, exposures []exposure) {
	const tries = 150
	random := rand.New(rand.NewPCG(*seed, 0))
	for try := range tries {
		e := exposures[try%len(exposures)]
		cut := disktest.Cut{At: e.pick(random, e.moments[random.IntN(len(e.moments))]), Seed: random.Uint64(), Without: sync}
		if harm := e.survives(t, cut, cutOnly); harm != nil {
			t.Logf("%s is missed at try %d, in %q, %.100q", sync, try+1, e.name, harm)
			return
		}
	}
	t.Errorf("no power cut did harm without %s: add a story that needs it, or say in spareSyncs why none does", sync)
}
