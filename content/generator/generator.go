// Package generator says what a static site generator will do with a
// repository: which files it builds, at which URLs and with which anchors.
//
// Each generator has a package below this one, and a line in package known.
// Other code asks a [Site], and never compares a generator's name.
package generator

import (
	"github.com/galley-cms/galley/content/format/markup"
)

// Generator is one static site generator.
type Generator struct {
	// Name is how Galley's settings spell it, and Title how people do.
	Name, Title string
	// Found reports whether a folder holds this generator's settings.
	Found func(r *Repository, dir string) bool
	// Resembles, if set, reports whether a folder without settings is laid out for it all the same.
	Resembles func(l *Layout) bool
	// Exposures, if set, looks for them in one file of the repository.
	Exposures func(file string, read func(file string) string) []Exposure
	// Open reads the settings of the site in the folder root.
	Open func(r *Repository, root string) Model
}

// Model is a generator with the settings of one site. It never changes.
// [Site] documents the methods. Embed [Defaults] for those that do not apply.
type Model interface {
	Traits() Traits
	// Survey says where the site's pages are, for its adoption.
	Survey(l *Layout)
	Address(r *Repository, p Page) Address
	Standing(r *Repository, p Page) Standing
	Demands(r *Repository, p Page) Demands
	Names(r *Repository, p Page) Names
	Dialect(file string) markup.Dialect
	Anchors(p Page, headings []markup.Heading) []string
	Hides(r *Repository, file string) string
	RedirectRoot(p Page, url string) string
	// Inheritance spells out what a file passes on to other pages. Governs is
	// false if a file of that name never passes on anything.
	Inheritance(r *Repository, file string) (passed string, governs bool)
}

// Defaults is the Model of a site whose generator is not known.
type Defaults struct{}

// Traits assumes that any template tag may run.
func (Defaults) Traits() Traits { return Traits{Code: Code{TemplateTags: true}} }

// Address knows none.
func (Defaults) Address(*Repository, Page) Address { return Unknown("Galley knows no generator here") }

// Standing goes by the collection's draft key.
func (Defaults) Standing(_ *Repository, p Page) Standing {
	c := p.Collection
	if c == nil {
		return Standing{}
	}
	return Standing{Draft: c.IsDraft(p.Fields), Switch: Switch{string(c.DraftKey), c.DraftKey.Value(true)}}
}

// Demands knows none.
func (Defaults) Demands(*Repository, Page) Demands { return Demands{} }

// Names gives none.
func (Defaults) Names(*Repository, Page) Names { return Names{} }

// Dialect goes by the file's extension.
func (Defaults) Dialect(file string) markup.Dialect { return markup.DialectOf(file) }

// Anchors knows none.
func (Defaults) Anchors(Page, []markup.Heading) []string { return nil }

// Hides finds no name special.
func (Defaults) Hides(*Repository, string) string { return "" }

// RedirectRoot is the top of the site.
func (Defaults) RedirectRoot(Page, string) string { return "" }

// Inheritance finds none.
func (Defaults) Inheritance(*Repository, string) (string, bool) { return "", false }
