// Package synth makes sites of any size by calling Galley's own tools, so that
// they are as a site that was filled by agents: records, trailers, packs and all.
package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/server/app"
)

// Collection holds the generated entries.
const Collection = "notes"

const (
	flatPath    = "content/notes/{slug}.md"
	shardedPath = "content/notes/{year}/{month}/{slug}.md"
	// writers is enough to fill the commit queue's batches.
	writers = 128
	// batchLimit is the most calls that the batch tool takes.
	batchLimit = 500
	minBody    = 40
)

// Spec describes a site. The same one gives the same texts; ids and times differ.
type Spec struct {
	Entries int `json:"entries"`
	// Body is the size of each entry's body in bytes.
	Body int `json:"body"`
	// Commits create the entries, and then publish new titles. Zero is one for each entry.
	// The few that make the site and its collection come on top.
	Commits int    `json:"commits,omitzero"`
	Seed    uint64 `json:"seed"`
	// Sharded spreads the entries over a folder for each month.
	Sharded bool `json:"sharded,omitzero"`
}

// Check says what is wrong with the numbers.
func (s Spec) Check() error {
	switch {
	case s.Entries < 1:
		return errors.New("a site needs at least one entry")
	case s.Body < minBody:
		return fmt.Errorf("a body needs at least %d bytes", minBody)
	case s.Commits != 0 && s.Commits*batchLimit < s.Entries:
		return fmt.Errorf("%d entries need at least %d commits", s.Entries, (s.Entries+batchLimit-1)/batchLimit)
	}
	return nil
}

// Generate makes the site in dir, which must be missing or empty.
func (s Spec) Generate(ctx context.Context, dir string) (err error) {
	if err := s.Check(); err != nil {
		return err
	}
	if !setup.IsVacant(dir) {
		return fmt.Errorf("%s is not empty", dir)
	}
	if _, err := setup.Init(ctx, dir, nil); err != nil {
		return err
	}
	site, err := app.Open(dir, app.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, site.Close()) }()
	f := filler{s, site, access.Owner("bench", true)}
	f.Commits = cmp.Or(f.Commits, f.Entries)
	if err := f.define(ctx); err != nil {
		return err
	}
	if err := inParallel(ctx, min(f.Commits, f.Entries), f.create); err != nil {
		return err
	}
	return inParallel(ctx, min(f.Commits-f.Entries, f.Entries), f.revise)
}

type object = map[string]any

type filler struct {
	Spec
	site  *app.App
	owner *access.Caller
}

func (f filler) call(ctx context.Context, tool string, arguments object) error {
	sent, err := json.Marshal(arguments)
	if err == nil {
		_, err = f.site.Catalogue.Call(ctx, f.owner, tool, sent)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", tool, err)
	}
	return nil
}

func (f filler) define(ctx context.Context) error {
	path := flatPath
	if f.Sharded {
		path = shardedPath
	}
	field := func(slug, kind string, searchable bool) object {
		return step("schema_create_field", object{"collection": Collection, "slug": slug, "label": slug, "type": kind, "searchable": searchable})
	}
	return f.call(ctx, "batch", object{"calls": []object{
		step("schema_create_collection", object{"slug": Collection, "label": "Notes", "path": path}),
		field("title", "string", true), field("date", "datetime", false), field("category", "string", false), field("body", "markdown", true),
		step("schema_update_collection", object{"slug": Collection, "titleField": "title", "dateField": "date"}),
	}})
}

func step(tool string, arguments object) object { return object{"tool": tool, "arguments": arguments} }

// create makes the nth commit of new entries.
func (f filler) create(ctx context.Context, n int) error {
	creation := func(entry int) object {
		return object{"collection": Collection, "slug": Slug(entry), "status": "published", "data": f.Entry(entry), "markdown": true}
	}
	if f.Commits >= f.Entries {
		return f.call(ctx, "content_create", creation(n))
	}
	var calls []object
	for entry := n * f.Entries / f.Commits; entry < (n+1)*f.Entries/f.Commits; entry++ {
		calls = append(calls, step("content_create", creation(entry)))
	}
	return f.call(ctx, "batch", object{"calls": calls})
}

// revise publishes the nth entry's share of the commits that create nothing.
func (f filler) revise(ctx context.Context, n int) error {
	first := f.Entry(n).Title
	title := first
	for commit := n + f.Entries; commit < f.Commits; commit += f.Entries {
		next := fmt.Sprintf("%s, edition %d", first, commit/f.Entries+1)
		edits := []object{{"field": "title", "find": title, "replace": next}}
		if err := f.call(ctx, "content_edit", object{"collection": Collection, "id": Slug(n), "status": "published", "edits": edits}); err != nil {
			return err
		}
		title = next
	}
	return nil
}

func inParallel(ctx context.Context, count int, work func(context.Context, int) error) error {
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for n := 0; n < count && working.Err() == nil; n++ {
		group.Go(func() error { return work(working, n) })
	}
	return errors.Join(group.Wait(), ctx.Err())
}
