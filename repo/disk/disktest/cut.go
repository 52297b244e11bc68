package disktest

import (
	"math/rand/v2"

	"github.com/galley-cms/galley/repo/sorted"
)

// sectorSize is the unit in which a write is torn.
const sectorSize = 512

// Cut is a loss of power.
type Cut struct {
	At Moment
	// Seed decides what becomes of each name and each write that was not synced.
	Seed uint64
	// Without, if set, is one of [Recorder.Syncs], which is taken never to have been made.
	Without string
}

// Cut fills an empty folder with what the recorded one holds after a loss of power.
// Each name that its folder's sync has not covered is kept or dropped on its
// own, and each such write is kept, dropped or torn.
func (r *Recorder) Cut(cut Cut, folder string) error {
	r.mu.Lock()
	events := r.events[:cut.At]
	r.mu.Unlock()
	random := rand.New(rand.NewPCG(cut.Seed, uint64(cut.At)))
	// Even odds would seldom lose only one thing, or keep only one.
	odds := []float64{0, 0.05, 0.5, 0.5, 0.95, 1}
	nameLoss, dataLoss := odds[random.IntN(len(odds))], odds[random.IntN(len(odds))]
	covered, wouldBeCovered := lastSyncs(events, cut.Without), lastSyncs(events, "")
	var left model
	for i, e := range events {
		loss := dataLoss
		switch {
		case Moment(i) < r.start || e.kind == made || e.kind == replaced || i < covered[e.node]:
			loss = 0
		case i < wouldBeCovered[e.node]:
			loss = 0.75
		case e.kind == named:
			loss = nameLoss
		}
		if random.Float64() >= loss {
			left.apply(e)
		} else if e.kind == written && random.IntN(3) > 0 {
			left.tear(e, random)
		}
	}
	return left.store(0, folder, map[int]string{})
}

// lastSyncs gives for each node the place of its last sync.
func lastSyncs(events []event, without string) map[int]int {
	last := map[int]int{}
	for i, e := range events {
		if e.kind == synced && e.name != without {
			last[e.node] = i
		}
	}
	return last
}

// tear applies a write up to some sector, and perhaps not all the sectors before that.
func (m *model) tear(e event, random *rand.Rand) {
	end, holes := e.offset+len(e.data), random.IntN(2) == 0
	if size := len((*m)[e.node].data); holes && end > size { // the size may reach the disk before the data
		m.apply(event{kind: written, node: e.node, offset: end})
	}
	stop := e.offset + random.IntN(len(e.data)+1)
	for from := e.offset; from < end; {
		to := min(end, (from/sectorSize+1)*sectorSize)
		if (holes && random.IntN(2) == 0) || (!holes && to <= stop) {
			m.apply(event{kind: written, node: e.node, offset: from, data: e.data[from-e.offset : to-e.offset]})
		}
		from = to
	}
}

// Kill fills an empty folder with what the recorded one held at a moment, as
// after the death of the process alone. The Recorder that it returns goes on
// there, and knows what is still not synced.
func (r *Recorder) Kill(at Moment, folder string) (*Recorder, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	next := &Recorder{root: folder, syncsItself: r.syncsItself, start: r.start}
	for _, e := range r.events[:at] {
		next.add(e)
	}
	return next, next.model.store(0, folder, map[int]string{})
}

// Syncs lists the places in the code that have synced.
func (r *Recorder) Syncs() (callers []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.events {
		if e.kind == synced {
			callers = append(callers, e.name)
		}
	}
	return sorted.Distinct(callers)
}

// Awaiting lists the moments just before each call of one of [Recorder.Syncs].
func (r *Recorder) Awaiting(sync string) (moments []Moment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for at := max(r.start, 1); int(at) < len(r.events); at++ {
		if e := r.events[at]; e.kind == synced && e.name == sync && r.events[at-1].kind != synced {
			moments = append(moments, at)
		}
	}
	return moments
}

// Exposed lists the moments at which something is durable only thanks to one of [Recorder.Syncs].
func (r *Recorder) Exposed(sync string) (moments []Moment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	changed, exposed := map[int]bool{}, map[int]bool{}
	for i, e := range r.events[r.start:] {
		switch {
		case e.kind == made, e.kind == replaced:
		case e.kind != synced:
			changed[e.node] = true
		case e.name != sync:
			delete(changed, e.node)
			delete(exposed, e.node)
		case changed[e.node]:
			exposed[e.node] = true
		}
		if len(exposed) > 0 {
			moments = append(moments, r.start+Moment(i)+1)
		}
	}
	return moments
}
