package schema

import (
	"cmp"
	"path"
	"strings"
)

// Template maps between the paths of a collection's files and their places.
type Template struct {
	text string
	// parts spell the path up to, but without, its /index, locale suffix and extension.
	parts   []part
	bundle  bool
	suffix  suffixRule
	ext     string
	exclude []string
	// translations, if set, places every locale but the default.
	translations *Template
}

// Place is what a path says about its entry. Beyond Slug, ID, Locale and Date
// it holds the form of the file, so that a renamed file keeps it. Left zero,
// those give the template's own form.
type Place struct {
	Slug string
	// ID is set by Match only if the template has {id}. In Path it also stands in for an empty Slug.
	ID string
	// Locale is never empty after Match. In Path, empty means the default.
	Locale string
	// Date is 2026-03-02, or as much of that as the template has. Path ignores a time after it.
	Date string

	// ShortDate is how the name spells Date, if it leaves out zeros, as in 2026-3-2.
	ShortDate string
	// Ext is the extension with its dot.
	Ext string
	// Bundle is true of trip/index.md, whose slug is trip.
	Bundle bool
	// SpellsDefault is true if the path names the default locale though it need not.
	SpellsDefault bool
}

type partKind int

const (
	partLiteral partKind = iota
	partFolders          // the folders of a slug, each with its slash
	partName             // the last name of a slug
	partID
	partLocale
	partDate
	partYear
	partMonth
	partDay
)

type part struct {
	kind partKind
	text string
	// An optional locale is left out together with the text around it.
	optional      bool
	before, after string
}

// suffixRule says whether the locale is written before the extension.
type suffixRule int

const (
	suffixUnlessDefault suffixRule = iota
	suffixAlways
	suffixNever
)

const bundleName = "/index"

// dateSpan returns where in 2026-03-02 a token's digits lie.
func (k partKind) dateSpan() (from, to int) {
	switch k {
	case partYear:
		return 0, 4
	case partMonth:
		return 5, 7
	case partDay:
		return 8, 10
	default:
		return 0, 10
	}
}

// extensionFamily returns the usual spelling of an extension, or "" if entries cannot have it.
func extensionFamily(ext string) string {
	switch ext {
	case ".md", ".mdx", ".markdown", ".mdown", ".mkd", ".mdoc":
		return ".md"
	case ".yaml", ".yml":
		return ".yaml"
	case ".json", ".toml", ".html":
		return ext
	default:
		return ""
	}
}

// FileKind returns the extension of the templates that match a file, or "" if none does.
func FileKind(file string) string { return extensionFamily(path.Ext(file)) }

// IsMarkdown reports whether a file has an extension that a .md template matches.
func IsMarkdown(file string) bool { return FileKind(file) == ".md" }

func (t Template) String() string { return t.text }

// Root returns the literal folder before the first token, without a final
// slash. It is empty for the top of the repository.
func (t Template) Root() string {
	literal, _, _ := strings.Cut(t.text, "{")
	for t.translations != nil && !strings.HasPrefix(t.translations.text, literal) {
		literal = literal[:len(literal)-1]
	}
	return literal[:max(0, strings.LastIndexByte(literal, '/'))]
}

// HasBody reports whether the files are Markdown or HTML, as opposed to plain data.
func (t Template) HasBody() bool { return IsMarkdown(t.text) || t.ext == ".html" }

// NeedsDate reports whether Path uses the place's Date.
func (t Template) NeedsDate() bool {
	return strings.Contains(t.text, "{date}") || strings.Contains(t.text, "{year}")
}

// Specificity ranks templates that match one path: the highest wins. It counts
// how much of the path a template fixes.
func (t Template) Specificity() int {
	if t.translations != nil {
		return t.translations.Specificity()
	}
	n := 0
	if t.bundle {
		n++
	}
	if t.suffix == suffixAlways {
		n++
	}
	for _, p := range t.parts {
		switch p.kind {
		case partLiteral:
			n += 4 * len(p.text) // a folder's name outweighs any form of file
		case partLocale, partDate, partYear, partMonth, partDay:
			n++
		case partFolders, partName, partID:
		}
	}
	return n
}

// Path returns the path of a place. It does not check the slug: see
// [CheckSlug] and [Router.Path].
func (t Template) Path(p Place, locales Locales) string {
	locale := cmp.Or(p.Locale, locales.Default)
	if t.translations != nil && locale != locales.Default {
		return t.translations.Path(p, locales)
	}
	spelt := locale != locales.Default || p.SpellsDefault
	slug := cmp.Or(p.Slug, p.ID)
	name := strings.LastIndexByte(slug, '/') + 1
	date := p.Date + "0001-01-01"[min(len(p.Date), len(dateShape)):]

	var file strings.Builder
	for _, part := range t.parts {
		switch part.kind {
		case partLiteral:
			file.WriteString(part.text)
		case partFolders:
			file.WriteString(slug[:name])
		case partName:
			file.WriteString(slug[name:])
		case partID:
			file.WriteString(p.ID)
		case partLocale:
			if spelt || !part.optional {
				file.WriteString(part.before + locales.folder(locale) + part.after)
			}
		case partDate, partYear, partMonth, partDay:
			from, to := part.kind.dateSpan()
			if part.kind == partDate && p.ShortDate != "" && padded(p.ShortDate) == date[from:to] {
				file.WriteString(p.ShortDate)
			} else {
				file.WriteString(date[from:to])
			}
		}
	}
	if t.bundle || p.Bundle {
		file.WriteString(bundleName)
	}
	if t.suffix == suffixAlways || t.suffix == suffixUnlessDefault && spelt {
		file.WriteString("." + locale)
	}
	file.WriteString(cmp.Or(p.Ext, t.ext))
	return file.String()
}
