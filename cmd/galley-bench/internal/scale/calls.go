package scale

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

const (
	// commonWords are the ranks that new titles draw on.
	commonWords = 1000
	pageSize    = 20
	// leastCalls gives a median even if calls are slow.
	leastCalls = 9
)

// operation is one kind of call, with arguments that vary.
type operation struct {
	name string
	call func(*site, *rand.Rand) (reply, error)
}

var (
	get    = operation{"get", func(s *site, r *rand.Rand) (reply, error) { return s.get(r.IntN(s.Entries)) }}
	newest = listing("list", func(*site, *rand.Rand) []any { return nil })
	// search asks for the first word of some entry, so words are asked for as often as they are written.
	search = operation{"search", func(s *site, r *rand.Rand) (reply, error) {
		words := strings.Fields(s.Entry(r.IntN(s.Entries)).Body)
		return s.call("search", tour.M{"query": words[1], "limit": 10}, `"score"`)
	}}
)

func listing(name string, arguments func(*site, *rand.Rand) []any) operation {
	return operation{name, func(s *site, r *rand.Rand) (reply, error) {
		page, err := s.call("content_list", inNotes(append(arguments(s, r), "limit", pageSize)...), `"items"`)
		if err == nil && (page.Total == 0 || len(page.Items) != min(pageSize, page.Total)) {
			err = fmt.Errorf("a page has %d of %d entries", len(page.Items), page.Total)
		}
		return page, err
	}}
}

func operations() []operation {
	all := []operation{get, newest}
	for _, key := range []string{"createdAt", "updatedAt", "publishedAt", "slug", "title", "date"} {
		all = append(all, listing("list by "+key, func(_ *site, r *rand.Rand) []any {
			return []any{"orderBy", key, "order", []string{"asc", "desc"}[r.IntN(2)]}
		}))
	}
	return append(all,
		listing("list of published entries", func(*site, *rand.Rand) []any { return []any{"status", "published"} }),
		listing("list of one category", func(s *site, r *rand.Rand) []any {
			return []any{"where", tour.M{"category": s.Entry(s.Entries - 1 - r.IntN(writers/2)).Category}}
		}),
		listing("list from a date, by title", func(s *site, r *rand.Rand) []any {
			return []any{"where", tour.M{"date": tour.M{"gte": s.Entry(r.IntN(s.Entries)).Date}}, "orderBy", "title"}
		}),
		search,
		operation{"revision_list", func(s *site, r *rand.Rand) (reply, error) {
			return s.call("revision_list", inNotes("id", synth.Slug(r.IntN(s.Entries))), `"commit"`)
		}},
		operation{"draft update", func(s *site, r *rand.Rand) (reply, error) { return s.retitle(r.IntN(s.Entries), r) }})
}

// repeat times calls one after another for the period.
func (m *run) repeat(call func() (reply, error)) (times []time.Duration, _ error) {
	for end := time.Now().Add(m.Period); len(times) < leastCalls || time.Now().Before(end); {
		answer, err := call()
		if err != nil {
			return nil, err
		}
		times = append(times, answer.took)
	}
	return times, nil
}

// medians leaves out each operation's first call, which may build an index.
func (m *run) medians(s *site) (map[string]time.Duration, error) {
	if _, err := s.Start(); err != nil {
		return nil, err
	}
	medians := map[string]time.Duration{}
	for i, op := range operations() {
		random := s.random(i)
		call := func() (reply, error) { return op.call(s, random) }
		var times []time.Duration
		_, err := call()
		if err == nil {
			times, err = m.repeat(call)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", op.name, err)
		}
		medians[op.name] = rig.Quantile(times, 0.5)
	}
	return medians, nil
}

func (m *run) takeBaseline(s *site) (err error) {
	m.baseline, err = m.medians(s)
	return err
}

func (m *run) compareCalls(s *site) error {
	medians, err := m.medians(s)
	if err != nil {
		return err
	}
	for _, op := range operations() {
		small := m.baseline[op.name]
		m.addTime(partCalls, fmt.Sprintf("%s, median (%.2f ms at %d entries)", op.name, rig.Milliseconds(small), m.Small), medians[op.name], max(2*small, time.Millisecond))
	}
	return nil
}

func (m *run) callAlone(s *site) error {
	random := s.random(0)
	times, err := m.repeat(func() (reply, error) {
		n := random.IntN(s.Entries)
		result, err := s.Call("content_get", inNotes("id", synth.Slug(n)))
		return decode(result, err, slugIn(n))
	})
	if err == nil {
		m.addTime(partCLI, fmt.Sprintf("galley call with no server at %d entries, median", s.Entries), rig.Quantile(times, 0.5), 40*time.Millisecond)
	}
	return err
}
