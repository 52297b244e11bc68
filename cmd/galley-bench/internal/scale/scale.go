// Package scale measures how Galley holds up as a site grows, against the project's targets.
package scale

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
)

// Options give the sizes to measure at.
type Options struct {
	// Large is the large site. The others differ from it only in their number of entries.
	Large synth.Spec
	// LargeDir, if set, holds a generated site to copy in its place.
	LargeDir string
	// Small is the size of the site that it is compared with, and Folder that of the one that takes Publishes.
	Small, Folder, Publishes int
	// Pulled is how many files a pull changes.
	Pulled int
	// Period is how long each kind of call is repeated.
	Period time.Duration
	// Only matches the names of parts.
	Only *regexp.Regexp
}

// The parts of the measurement.
const (
	partStart     = "start"
	partMemory    = "memory"
	partCalls     = "calls"
	partPull      = "pull"
	partBusy      = "busy"
	partPublishes = "publishes"
	partCLI       = "cli"
)

// Parts are what Options.Only chooses from.
var Parts = []string{partStart, partMemory, partCalls, partPull, partBusy, partPublishes, partCLI}

// Row is one figure.
type Row struct {
	Part  string  `json:"part"`
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	// Limit is what Value should stay under; zero if there is no target.
	Limit float64 `json:"limit,omitzero"`
}

type run struct {
	Options
	rig  *rig.Rig
	rows []Row
	// baseline holds the medians on the small site.
	baseline map[string]time.Duration
}

// Run measures the parts that options name.
func Run(r *rig.Rig, options Options) ([]Row, error) {
	m := &run{Options: options, rig: r}
	err := m.check()
	if err == nil && m.wants(partCalls, partCLI) {
		err = m.on(m.resized(m.Small), "", forParts(m.callAlone, partCLI), forParts(m.takeBaseline, partCalls))
	}
	if err == nil && m.wants(partMemory, partPublishes) {
		flat := m.resized(m.Folder)
		flat.Sharded = false
		err = m.on(flat, "", forParts(m.folderMemory, partMemory), forParts(m.publishMany, partPublishes))
	}
	if err == nil && m.wants(partStart, partMemory, partCalls, partPull, partBusy) {
		// Memory is taken after the calls, since they build the indexes.
		err = m.on(m.Large, m.LargeDir,
			forParts(m.starts, partStart), forParts(m.pull, partPull), forParts(m.compareCalls, partCalls, partMemory),
			forParts(func(s *site) error { return m.memory(s, 400) }, partMemory), forParts(m.readWhileWriting, partBusy))
	}
	return m.rows, err
}

func (m *run) check() error {
	if min(m.Small, m.Folder, m.Large.Entries) < writers || min(m.Publishes, m.Pulled) < 1 {
		return fmt.Errorf("each site needs at least %d entries, and there must be something to publish and to pull", writers)
	}
	return m.Large.Check()
}

func (m *run) wants(parts ...string) bool { return slices.ContainsFunc(parts, m.Only.MatchString) }

func (m *run) resized(entries int) synth.Spec {
	spec := m.Large
	spec.Entries, spec.Commits = entries, 0
	return spec
}

// on makes a site, and runs on it those of the steps whose parts are wanted.
func (m *run) on(spec synth.Spec, dir string, steps ...step) (err error) {
	s := &site{Spec: spec}
	if dir == "" {
		s.Site, err = m.rig.Generate(spec)
	} else if s.Site, err = m.rig.Copy(dir); err == nil {
		err = s.count()
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Discard()) }()
	for _, step := range steps {
		if !m.wants(step.parts...) {
			continue
		}
		if err := step.measure(s); err != nil {
			return fmt.Errorf("%s, on %d entries: %w", step.parts[0], s.Entries, err)
		}
	}
	return nil
}

type step struct {
	measure func(*site) error
	parts   []string
}

func forParts(measure func(*site) error, parts ...string) step { return step{measure, parts} }

func (m *run) add(part, name string, value float64, unit string, limit float64) {
	if m.wants(part) {
		m.rows = append(m.rows, Row{part, name, value, unit, limit})
		m.rig.Say("%s: %.2f %s", name, value, unit)
	}
}

func (m *run) addTime(part, name string, took, limit time.Duration) {
	m.add(part, name, rig.Milliseconds(took), "ms", rig.Milliseconds(limit))
}

const megabyte = 1e6

func (m *run) addSize(part, name string, bytes int64, limitMB float64) {
	m.add(part, name, float64(bytes)/megabyte, "MB", limitMB)
}
