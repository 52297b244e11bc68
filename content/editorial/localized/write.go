package localized

import (
	"cmp"
	"path"
	"strings"

	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
)

// place returns the file for a slug, if no other item or file has it. own may be nil.
func (s *Set[T]) place(tx *core.Tx, slug, locale string, own *Item[T]) (string, error) {
	if err := schema.CheckSlug(slug); err != nil {
		return "", fault.New(fault.Validation, "%v", err)
	}
	if strings.ContainsAny(slug, "./") {
		return "", fault.New(fault.Validation, "The slug %q names a file, so it cannot hold a dot or a slash. Try %q.", slug, schema.Slugify(slug))
	}
	name, extension := slug, ".yaml"
	if locale != s.defaultLocale {
		name += "." + locale
	}
	if own != nil {
		extension = path.Ext(own.Path)
	}
	at := s.dir + "/" + name + extension
	if other := s.WithSlug(slug, locale); other != nil && other != own {
		at = other.Path
	}
	tx.RelyOn(at)
	if tx.State.Latest(at).Exists() {
		return "", fault.New(fault.Conflict, "The slug %q is taken by %s. Choose another.", slug, at)
	}
	return at, nil
}

// Add writes a new item and returns its id. source, if not nil, is what it translates.
func (s *Set[T]) Add(tx *core.Tx, slug, locale string, source *Item[T], fields T) (string, error) {
	f := file[T]{ID: ulid.Make().String(), Fields: fields}
	if source != nil {
		if other := s.Translation(source.Group, locale); other != nil {
			return "", fault.New(fault.Conflict, "%s has a translation for %s already: %s. Update that one.", source.Slug, locale, other.Path)
		}
		f.Group = source.Group
	}
	at, err := s.place(tx, slug, locale, nil)
	if err != nil {
		return "", err
	}
	return f.ID, core.PutYAML(tx, at, &f)
}

// Save gives an item other fields and, unless that is "", another slug.
func (s *Set[T]) Save(tx *core.Tx, item *Item[T], slug string, fields T) (err error) {
	at := item.Path
	if cmp.Or(slug, item.Slug) != item.Slug {
		at, err = s.place(tx, slug, item.Locale, item)
		if err != nil {
			return err
		}
		if err := s.pinOthers(tx, item); err != nil {
			return err
		}
	}
	return rewrite(tx, item, at, func(f *file[T]) {
		f.Fields = fields
		if at != item.Path {
			item.pin(f)
		}
	})
}

// Remove deletes an item.
func (s *Set[T]) Remove(tx *core.Tx, item *Item[T]) error {
	if err := cmp.Or(item.Problem.Fault(), s.pinOthers(tx, item)); err != nil {
		return err
	}
	return tx.Remove(item.Path)
}

// pin spells out the ids that a file's name would otherwise give.
func (item *Item[T]) pin(f *file[T]) {
	f.ID = item.ID
	if item.Group != item.ID {
		f.Group = item.Group
	}
}

// pinOthers keeps a group together that may be held by an item's name alone.
func (s *Set[T]) pinOthers(tx *core.Tx, item *Item[T]) error {
	for _, other := range s.byGroup[item.Group] {
		if other != item && other.Problem == nil {
			if err := rewrite(tx, other, other.Path, other.pin); err != nil {
				return err
			}
		}
	}
	return nil
}

// rewrite changes an item's file and puts it at a path, with its comments and unknown keys.
func rewrite[T any](tx *core.Tx, item *Item[T], at string, change func(*file[T])) error {
	if item.Problem != nil {
		return item.Problem.Fault()
	}
	text, err := snapshot.Text(tx.State, tx.State.Latest(item.Path))
	var f file[T]
	if err == nil {
		err = codec.Unmarshal(at, text, &f)
	}
	change(&f)
	if err == nil {
		text, err = codec.Marshal(at, text, &f)
	}
	if err == nil && at != item.Path {
		err = tx.Remove(item.Path)
	}
	if err != nil {
		return core.Explain(item.Path, err)
	}
	return tx.Put(at, text)
}
