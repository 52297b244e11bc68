package entries

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
)

// placer finds where the file of one entry may go.
type placer struct {
	tx         *core.Tx
	collection *schema.Collection
	id         string
	// old is the entry before the write, and location where the write has it so far.
	old *snapshot.Entry
	location
}

func (e *editing) placer() placer { return placer{e.tx, e.collection, e.id, e.was(), e.location} }

// locate returns where the entry's file goes with another slug, in the form that it has.
func (p placer) locate(slug string) (location, error) {
	place := p.place
	place.Slug, place.ID = slug, p.id
	file, err := p.tx.Router.Path(p.collection.Slug, place)
	if err != nil {
		return location{}, fault.New(fault.Validation, "%v", err)
	}
	return location{file, place}, nil
}

// locateSent is locate for a slug that the caller chose. Where names start
// with a date, a slug that does so gives the date.
func (p placer) locateSent(slug string) (location, error) {
	if err := schema.CheckSlug(slug); err != nil {
		return location{}, fault.New(fault.Validation, "%v", err)
	}
	moved := p
	folder, name := path.Split(slug)
	day, rest := schema.CutDate(name)
	if day != "" && len(rest) > 1 && rest[0] == '-' && strings.Contains(p.collection.Path, "{date}-{slug}") {
		moved.place.Date, slug = day, folder+rest[1:]
	}
	at, err := moved.locate(slug)
	if err != nil {
		return at, err
	}
	return at, p.checkFree(at)
}

// locateDerived finds a free place for a slug made from a title, numbering it if need be.
func (p placer) locateDerived(slug string) (location, error) {
	at, err := p.locate(slug)
	if slug == "" || (err == nil && p.checkFree(at) == nil) {
		return at, err
	}
	highest := 0
	for other := range p.tx.WithSlugPrefix(p.collection.Slug, slug+"-") {
		n, err := strconv.Atoi(other.Slug[strings.LastIndexByte(other.Slug, '-')+1:])
		if err == nil && other.Locale == p.place.Locale && schema.FoldName(other.Slug) == schema.FoldName(slug+"-"+strconv.Itoa(n)) {
			highest = max(highest, n)
		}
	}
	return p.locateSent(slug + "-" + strconv.Itoa(highest+1))
}

// checkFree refuses a place that another entry or file has, on any file system.
func (p placer) checkFree(at location) error {
	taken := func(by *snapshot.Entry) error {
		where := ""
		if by.Trashed != nil {
			where = ", which is in the trash"
		}
		return fault.New(fault.SlugConflict, "The slug %q is taken by %s%s. Choose another.", at.place.Slug, by.Path, where)
	}
	// Dated files may share a slug already.
	keepsDatedSlug := at.place.Slug == p.old.Slug && p.collection.Slug == p.old.Collection && p.isDated()
	if at.place.Slug != "" && !keepsDatedSlug {
		for other := range p.tx.WithSlug(p.collection.Slug, at.place.Slug) {
			if other.ID != p.id && other.Locale == at.place.Locale {
				return taken(other)
			}
		}
	}
	for other := range p.tx.WithPath(at.path) {
		if other.ID != p.id {
			return taken(other)
		}
	}
	for folder := path.Dir(at.path); strings.Contains(at.place.Slug, "/") && folder != "."; folder = path.Dir(folder) {
		for other := range p.tx.Below(folder) {
			if !snapshot.Inside(folder, other.Path) && other.ID != p.id {
				return fault.New(fault.SlugConflict,
					"%s differs only in case or Unicode form from the folder of %s. Spell it the same way.",
					folder, other.Path)
			}
			break
		}
	}
	p.tx.RelyOn(at.path)
	if !p.tx.State.Visible(at.path).Hash.IsZero() && (p.old.File == nil || p.old.Path != at.path) {
		return fault.New(fault.SlugConflict, "The file %s exists already. Choose another slug.", at.path)
	}
	return p.checkHidesNothing(at)
}

// checkHidesNothing refuses a new name that means something else to the generator.
func (p placer) checkHidesNothing(at location) error {
	reason := p.tx.Generator.Hides(at.path)
	if reason == "" || p.old.File != nil && (p.old.Path == at.path || p.tx.Unshifted().Generator.Hides(p.old.Path) == reason) {
		return nil // a text that is only included in others may move and stay so
	}
	return fault.New(fault.SlugConflict, "A page cannot be at %s: %s. Choose another slug.", at.path, reason)
}

func (p placer) isDated() bool {
	template, _ := p.collection.Template() // the snapshot has checked it
	return template.NeedsDate()
}

// locateAnew returns the free place for a slug and a day. A slug that the entry
// has already is not checked, since existing names may be odd.
func (p placer) locateAnew(slug, date string) (location, error) {
	moved := p
	moved.place.Date = date
	if slug != p.place.Slug {
		return moved.locateSent(slug)
	}
	at, err := moved.locate(slug)
	if err != nil || at.path == p.path {
		return at, err
	}
	return at, p.checkFree(at)
}

// rename gives the entry another slug or day, at once or, if edits are staged,
// with its draft. What is empty stays as it is, or as it is staged.
func (e *editing) rename(slug, date string) error {
	wanted := cmp.Or(e.staged, &e.location).place
	at, err := e.placer().locateAnew(cmp.Or(slug, wanted.Slug), cmp.Or(date, wanted.Date))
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
func (p placer) changedDay(before, after *codec.Document) string {
	was, _ := dateOf(p.collection, before.Fields, p.place)
	now, dated := dateOf(p.collection, after.Fields, schema.Place{})
	if day := now.Format(time.DateOnly); dated && day != was.Format(time.DateOnly) && p.isDated() {
		return day
	}
	return ""
}
