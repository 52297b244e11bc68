// Package export writes the published site to a folder, as JSON and media.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/history"
)

// Format is the version of the export's layout.
const Format = 1

// Options are optional settings of Write.
type Options struct {
	// Renderer names the build of Galley. HTML that another made is made again.
	Renderer string
	// BasePath is put before the links and images in HTML, for a site that is not at the top of its host.
	BasePath string
	// At is the time that decides which pages the generator withholds. Zero is now.
	At time.Time
	// Progress, if set, is called after each file, on any goroutine.
	Progress func(done, total int)
}

// Report says what an export did.
type Report struct {
	Written   int `json:"written"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
	// Spared are no longer exported, but were left because someone has changed them.
	Spared []string `json:"spared"`
	// Unrendered are the entries with a [RichText] that has any.
	Unrendered []string `json:"unrendered"`
	// Problems are files that could not be exported. What earlier exports made of them stays.
	Problems []*snapshot.Problem `json:"problems"`
}

// output is one file of an export.
type output struct {
	name string
	// source is the file of the site that a failure is blamed on.
	source string
	// prepare does the quick part of the work. Outputs with the same inputs have the same bytes.
	prepare func() (inputs []byte, write func(io.Writer) error, err error)
}

// Write brings dir up to date with what is live in s, which must know no
// history if the result is to depend on the files alone.
func Write(ctx context.Context, s *snapshot.Snapshot, dir string, options Options) (Report, error) {
	if err := RequireSchema(s); err != nil {
		return Report{}, err
	}
	site := newSite(s, cmp.Or(options.At, time.Now()))
	site.basePath = generator.Escaped(strings.TrimSuffix(path.Join("/", options.BasePath), "/"))
	outputs := site.outputs()
	to, err := openFolder(dir, options)
	if err != nil {
		return Report{}, err
	}
	to.report.Problems, to.report.Unrendered = site.problems, site.unrendered
	err = to.close(to.update(ctx, outputs))
	slices.SortFunc(to.report.Problems, byPath)
	return to.report, err
}

func byPath(a, b *snapshot.Problem) int { return strings.Compare(a.String(), b.String()) }

// RequireSchema fails if the settings or a definition cannot be read. It is then not known what is live.
func RequireSchema(s *snapshot.Snapshot) error {
	if err := s.Generator.Unreadable; err != nil {
		return fmt.Errorf("%w; nothing was exported, so correct that file first", err)
	}
	if len(s.Broken) == 0 {
		return nil
	}
	first := slices.MinFunc(slices.Collect(maps.Values(s.Broken)), byPath)
	return fmt.Errorf("%s; nothing was exported, so correct that file first", first)
}

var encoding = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.WithIndent("  "))

func encode[T any](data T) ([]byte, error) {
	text, err := json.Marshal(data, encoding)
	return append(text, '\n'), err
}

func jsonOutput[T any](name string, data T) output {
	return output{name, name, func() ([]byte, func(io.Writer) error, error) {
		text, err := encode(data)
		return text, func(to io.Writer) error {
			_, err := to.Write(text)
			return err
		}, err
	}}
}

func (s *site) copyOf(name string, r *history.Revision) output {
	return output{name, r.Path, func() ([]byte, func(io.Writer) error, error) {
		return r.Blob[:], func(to io.Writer) error {
			blob, err := s.State.Open(r)
			if err != nil {
				return unreadable{err}
			}
			_, err = io.Copy(to, blob)
			return errors.Join(err, blob.Close())
		}, nil
	}}
}

// unreadable is a failure that lies in one file of the site, and holds no other up.
type unreadable struct{ error }
