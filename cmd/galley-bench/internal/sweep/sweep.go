// Package sweep times all that Galley can be asked to do on one site: every
// tool by every way in, the commands, and the console's pages.
package sweep

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

// Options say what to time.
type Options struct {
	// Rounds is how often each thing is done. Imports are done once.
	Rounds int
	// Only matches a way and a name, with a space between them.
	Only *regexp.Regexp
}

// Row is the times of one thing.
type Row struct {
	Site    string  `json:"site"`
	Way     string  `json:"way"`
	Name    string  `json:"name"`
	Samples int     `json:"samples"`
	Median  float64 `json:"medianMs"`
	// Worst is mostly the first, which builds indexes.
	Worst float64 `json:"worstMs"`
}

type subject struct{ way, name string }

type sweep struct {
	Options
	site     *rig.Site
	chapters []tour.Chapter
	times    map[subject][]time.Duration
	// visits counts the tours so far.
	visits int
	// archive is the site's package, once it has been needed.
	archive string
}

// Run times a site, which it changes, and returns rows in no order and without Site.
func Run(site *rig.Site, options Options) (rows []Row, err error) {
	s := &sweep{Options: options, site: site, times: map[subject][]time.Duration{}}
	defer func() { err = errors.Join(err, site.Stop()) }()
	for _, part := range []func() error{s.planTour, s.furnish, s.timeTools, s.timeConsole, s.timeCommands} {
		if err := part(); err != nil {
			return nil, err
		}
	}
	for of, times := range s.times {
		rows = append(rows, Row{
			Way: of.way, Name: of.name, Samples: len(times),
			Median: rig.Milliseconds(rig.Quantile(times, 0.5)), Worst: rig.Milliseconds(slices.Max(times)),
		})
	}
	return rows, nil
}

func (s *sweep) wants(way, name string) bool { return s.Only.MatchString(way + " " + name) }

func (s *sweep) record(way, name string, took time.Duration) {
	if s.wants(way, name) {
		s.times[subject{way, name}] = append(s.times[subject{way, name}], took)
	}
}

// planTour takes the tools from the catalogue, which only an open site has.
func (s *sweep) planTour() error {
	empty, err := s.site.Empty()
	if err != nil {
		return err
	}
	opened, err := app.Open(empty.Dir, app.Options{})
	if err != nil {
		return err
	}
	s.chapters = tour.Chapters(opened.Catalogue.Tools())
	return errors.Join(opened.Close(), empty.Discard())
}

func (s *sweep) furnish() error {
	settings, err := os.ReadFile(filepath.Join(s.site.Dir, config.Path))
	if err != nil {
		return err
	}
	files, err := tour.Furnishings(string(settings))
	if err != nil {
		return err
	}
	add := []string{"add", "--force", "--"}
	for file := range slices.Chunk(files, 2) {
		if err := s.site.Write(file[0], file[1]); err != nil {
			return err
		}
		add = append(add, file[0])
	}
	return s.site.GitAll(add, []string{"commit", "--quiet", "--allow-empty", "--message", "Prepare for the tour"})
}
