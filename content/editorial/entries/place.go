package entries

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
)

// locate returns where the entry's file goes with another slug, in the form that it has.
func (e *editing) locate(slug string) (location, error) {
	place := e.place
	place.Slug, place.ID = slug, e.id
	file, err := e.tx.Router.Path(e.collection.Slug, place)
	if err != nil {
		return location{}, fault.New(fault.Validation, "%v", err)
	}
	return location{file, place}, nil
}

// locateSent is locate for a slug that the caller chose. Where names start
// with a date, a slug that does so gives the date.
func (e *editing) locateSent(slug string) (location, error) {
	if err := schema.CheckSlug(slug); err != nil {
		return location{}, fault.New(fault.Validation, "%v", err)
	}
	moved := *e
	folder, name := path.Split(slug)
	if day, rest := schema.CutDate(name); day != "" && len(rest) > 1 && rest[0] == '-' && strings.Contains(e.collection.Path, "{date}-{slug}") {
		moved.place.Date, slug = day, folder+rest[1:]
	}
	at, err := moved.locate(slug)
	if err != nil {
		return at, err
	}
	return at, e.checkFree(at)
}

// locateDerived finds a free place for a slug made from a title, numbering it if need be.
func (e *editing) locateDerived(slug string) (location, error) {
	at, err := e.locate(slug)
	if slug == "" || (err == nil && e.checkFree(at) == nil) {
		return at, err
	}
	highest := 0
	for other := range e.tx.WithSlugPrefix(e.collection.Slug, slug+"-") {
		if n, err := strconv.Atoi(other.Slug[strings.LastIndexByte(other.Slug, '-')+1:]); err == nil && other.Locale == e.place.Locale &&
			schema.FoldName(other.Slug) == schema.FoldName(slug+"-"+strconv.Itoa(n)) {
			highest = max(highest, n)
		}
	}
	return e.locateSent(slug + "-" + strconv.Itoa(highest+1))
}

// checkFree refuses a place that another entry or file has, on any file system.
func (e *editing) checkFree(at location) error {
	taken := func(by *snapshot.Entry) error {
		where := ""
		if by.Trashed != nil {
			where = ", which is in the trash"
		}
		return fault.New(fault.SlugConflict, "The slug %q is taken by %s%s. Choose another.", at.place.Slug, by.Path, where)
	}
	if old := e.was(); at.place.Slug != "" && (at.place.Slug != old.Slug || e.collection.Slug != old.Collection || !e.isDated()) { // dated files may share a slug already
		for other := range e.tx.WithSlug(e.collection.Slug, at.place.Slug) {
			if other.ID != e.id && other.Locale == at.place.Locale {
				return taken(other)
			}
		}
	}
	for other := range e.tx.WithPath(at.path) {
		if other.ID != e.id {
			return taken(other)
		}
	}
	for folder := path.Dir(at.path); strings.Contains(at.place.Slug, "/") && folder != "."; folder = path.Dir(folder) {
		for other := range e.tx.Below(folder) {
			if !snapshot.Inside(folder, other.Path) && other.ID != e.id {
				return fault.New(fault.SlugConflict, "%s differs only in case or Unicode form from the folder of %s. Spell it the same way.", folder, other.Path)
			}
			break
		}
	}
	e.tx.RelyOn(at.path)
	if !e.tx.State.Visible(at.path).Hash.IsZero() && (e.old == nil || e.old.File == nil || e.old.Path != at.path) {
		return fault.New(fault.SlugConflict, "The file %s exists already. Choose another slug.", at.path)
	}
	return nil
}

func (e *editing) isDated() bool {
	template, _ := e.collection.Template() // the snapshot has checked it
	return template.NeedsDate()
}

// locateAnew returns the free place for a slug and a day. A slug that the entry
// has already is not checked, since existing names may be odd.
func (e *editing) locateAnew(slug, date string) (location, error) {
	moved := *e
	moved.place.Date = date
	if slug != e.place.Slug {
		return moved.locateSent(slug)
	}
	at, err := moved.locate(slug)
	if err != nil || at.path == e.path {
		return at, err
	}
	return at, e.checkFree(at)
}

// rename gives the entry another slug or day, at once or, if edits are staged,
// with its draft. What is empty stays as it is, or as it is staged.
func (e *editing) rename(slug, date string) error {
	wanted := cmp.Or(e.staged, &e.location).place
	at, err := e.locateAnew(cmp.Or(slug, wanted.Slug), cmp.Or(date, wanted.Date))
	switch {
	case err != nil:
		return err
	case at.path == e.path && at.place.Slug == e.place.Slug:
		e.staged = nil
	case e.file != nil && e.stages():
		e.draft, e.staged = e.working(), &at
	default:
		e.location, e.staged = at, nil
	}
	return nil
}

// changedDay returns the day that an edit gives an entry whose path holds one, or "".
func (e *editing) changedDay(before, after *codec.Document) string {
	was, _ := dateOf(e.collection, before.Fields, e.place)
	now, dated := dateOf(e.collection, after.Fields, schema.Place{})
	if day := now.Format(time.DateOnly); dated && day != was.Format(time.DateOnly) && e.isDated() {
		return day
	}
	return ""
}
