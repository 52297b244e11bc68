package generator

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator/script"
)

// Files are those of one state of a repository, by their paths from its top.
type Files interface {
	Has(file string) bool
	// Starting yields the paths that start with prefix.
	Starting(prefix string) iter.Seq[string]
	// Text is "" for a file that is missing or cannot be read.
	Text(file string) string
}

// Repository is what a generator can see. The folder "." is its top.
type Repository struct {
	files Files
	// sources, while a model is being opened, notes all that it looks at.
	sources    *sources
	remembered *sync.Map
}

// NewRepository returns a view of files.
func NewRepository(files Files) *Repository {
	return &Repository{files: files, remembered: &sync.Map{}}
}

// Has reports whether a file is there.
func (r *Repository) Has(file string) bool {
	r.sources.noteFile(file)
	return r.files.Has(file)
}

// Text returns the content of a file; "" if file is "" or is not there.
func (r *Repository) Text(file string) string {
	if file == "" {
		return ""
	}
	r.sources.noteFile(file)
	return r.files.Text(file)
}

// Table reads a TOML, YAML or JSON file, or a page's front matter. It is empty if the file does not parse.
func (r *Repository) Table(file string) Table {
	document, err := codec.Parse(file, r.Text(file))
	if err != nil {
		return nil
	}
	return Table(document.Fields)
}

// Settings is Table for a generator's main settings, without which nothing is known of the site. File may be "".
func (r *Repository) Settings(file string) Table {
	document, err := codec.Parse(file, r.Text(file))
	if err == nil {
		return Table(document.Fields)
	}
	if file != "" && r.sources != nil {
		r.sources.unreadable = fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// Script reads a JavaScript or TypeScript file.
func (r *Repository) Script(file string) *script.Module { return script.Load(r.Text, file) }

// First returns the first of the named files that is in dir, or "".
func (r *Repository) First(dir string, names ...string) string {
	for _, name := range names {
		if file := path.Join(dir, name); r.Has(file) {
			return file
		}
	}
	return ""
}

// HasFolder reports whether any file lies in dir.
func (r *Repository) HasFolder(dir string) bool {
	return r.Any(dir, func(string) bool { return true })
}

// Any reports whether a file at any depth in dir is wanted.
func (r *Repository) Any(dir string, wanted func(file string) bool) bool {
	return len(r.search(search{prefix: strings.TrimPrefix(dir+"/", "./"), wanted: wanted, limit: 1})) > 0
}

// Find returns the wanted files whose paths start with prefix.
func (r *Repository) Find(prefix string, wanted func(file string) bool) []string {
	return r.search(search{prefix: strings.TrimPrefix(prefix, "./"), wanted: wanted})
}

func (r *Repository) search(s search) []string {
	s.found = s.run(r.files)
	if r.sources != nil {
		r.sources.searches = append(r.sources.searches, s)
	}
	return s.found
}

// Remember returns what work gives for a key, which is of a type private to the
// caller. Work may read only files that govern others: see [Model].
func Remember[K comparable, T any](r *Repository, key K, work func() T) T {
	known, has := r.remembered.Load(key)
	if !has {
		known, _ = r.remembered.LoadOrStore(key, work())
	}
	return known.(T)
}

// search looks for files, up to a limit if that is not 0.
type search struct {
	prefix string
	wanted func(file string) bool
	limit  int
	found  []string
}

func (s search) run(files Files) (found []string) {
	for file := range files.Starting(s.prefix) {
		if s.wanted(file) {
			found = append(found, file)
		}
		if s.limit > 0 && len(found) == s.limit {
			break
		}
	}
	slices.Sort(found)
	return found
}

// sources are what a model's answers rest on.
type sources struct {
	files      map[string]bool
	searches   []search
	unreadable error
}

func (s *sources) noteFile(file string) {
	if s != nil {
		s.files[file] = true
	}
}

// touched reports whether the model would find anything else among files, of which some paths have changed.
func (s *sources) touched(files Files, changed []string) bool {
	if slices.ContainsFunc(changed, func(file string) bool { return s.files[file] }) {
		return true
	}
	return slices.ContainsFunc(s.searches, func(search search) bool {
		concerns := func(file string) bool { return strings.HasPrefix(file, search.prefix) && search.wanted(file) }
		if !slices.ContainsFunc(changed, concerns) {
			return false
		}
		found := search.run(files)
		return len(found) != len(search.found) || search.limit == 0 && !slices.Equal(found, search.found)
	})
}
