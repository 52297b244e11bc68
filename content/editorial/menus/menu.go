// Package menus reads and edits a site's navigation menus.
package menus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
)

// AmbiguousLocale is the code for a write to a menu that is in several locales, when none is named.
const AmbiguousLocale fault.Code = "AMBIGUOUS_LOCALE"

// Menu is a menu without its items.
type Menu struct {
	ID               string    `json:"id"`
	Name             string    `json:"name"`
	Label            string    `json:"label"`
	CreatedAt        core.Time `json:"createdAt"`
	UpdatedAt        core.Time `json:"updatedAt"`
	Locale           string    `json:"locale"`
	TranslationGroup string    `json:"translationGroup"`
	Path             string    `json:"path,omitzero" doc:"Set for a menu that the site keeps in a file of its own. Edit that with file_edit."`
	Line             int       `json:"line,omitzero"`
	Notice           string    `json:"notice,omitzero" doc:"Set by a write if nothing reads the menu's file."`
}

// Ids derive from names, so that files need hold none. Menus of one name are
// translations of each other, and the group's id is that of the default locale's.
func groupOf(name string) string { return access.DeriveID("menu", name) }

func idOf(s *snapshot.Snapshot, f *menufile.File) string {
	if f.Locale == s.Config.Locales.Default {
		return groupOf(f.Name)
	}
	return access.DeriveID("menu", f.Name, strings.ToLower(f.Locale))
}

func describe(s *snapshot.Snapshot, f *menufile.File) Menu {
	return Menu{
		ID: idOf(s, f), Name: f.Name, Label: cmp.Or(f.Label, f.Name), Locale: f.Locale, TranslationGroup: groupOf(f.Name),
		CreatedAt: core.TimeOf(snapshot.Born(f.Revision)), UpdatedAt: core.TimeOf(f.Revision.Commit.Time),
	}
}

// Target names a menu.
type Target struct {
	Name   string `json:"name"`
	Locale string `json:"locale,omitzero"`
}

func inLocale(f *menufile.File, locale string) bool {
	return locale == "" || strings.EqualFold(f.Locale, locale)
}

// matching returns the menus for which fits holds, that of the default locale first.
func matching(s *snapshot.Snapshot, fits func(*menufile.File) bool) (found []*menufile.File) {
	for _, f := range menufile.All(s) {
		if !fits(f) {
			continue
		}
		if f.Locale == s.Config.Locales.Default {
			found = slices.Insert(found, 0, f)
		} else {
			found = append(found, f)
		}
	}
	return found
}

func (t Target) all(s *snapshot.Snapshot) ([]*menufile.File, error) {
	found := matching(s, func(f *menufile.File) bool { return f.Name == t.Name && inLocale(f, t.Locale) })
	if len(found) == 0 {
		return nil, notFound(strings.TrimSuffix(t.Name+"."+t.Locale, "."))
	}
	return found, nil
}

func notFound(name string) error {
	return fault.New(fault.NotFound, "No menu %.80q. menu_list shows what is there.", name)
}

// only is for writes, which do not guess at the locale.
func (t Target) only(v *core.View) (*menufile.File, error) {
	found, err := t.all(v.Snapshot)
	if err != nil {
		if own, isOwn := getOwn(v, t.Name); isOwn {
			err = fault.New(fault.Validation, "The site keeps the menu %s in %s, at line %d. Edit that with file_edit.", own.Name, own.Path, own.Line)
		}
		return nil, err
	}
	if first, last := found[0], found[len(found)-1]; first.Locale != last.Locale {
		return nil, fault.New(AmbiguousLocale, "The menu %s is in several locales, such as %s and %s. Pass `locale`.", t.Name, first.Locale, last.Locale)
	}
	return found[0], found[0].Problem.Fault()
}

// withID finds a menu by its id, or else by its group's id or its name.
func withID(s *snapshot.Snapshot, id string) (*menufile.File, error) {
	found := matching(s, func(f *menufile.File) bool { return idOf(s, f) == id || groupOf(f.Name) == id || f.Name == id })
	if len(found) == 0 {
		return nil, notFound(id)
	}
	return found[0], nil
}
