package schema

import (
	"path"
	"regexp"
	"strings"
	"time"
)

// Match returns the place of a file, if the template covers it. No template
// covers a dot file, or anything in a dot folder or in node_modules.
func (t Template) Match(file string, locales Locales) (Place, bool) {
	if t.translations != nil {
		if place, ok := t.translations.Match(file, locales); ok && place.Locale != locales.Default {
			return place, true
		}
	}
	if len(t.parts) == 0 || !strings.HasPrefix(file, t.parts[0].text) {
		return Place{}, false
	}
	m := matcher{locales: locales, place: Place{Ext: path.Ext(file), Locale: locales.Default}}
	if extensionFamily(m.place.Ext) != extensionFamily(t.ext) {
		return Place{}, false
	}
	stem, ok := m.cutSuffix(t.suffix, strings.TrimSuffix(file, m.place.Ext))
	if !ok {
		return Place{}, false
	}
	folder, isIndex := strings.CutSuffix(stem, bundleName)
	m.place.Bundle = isIndex
	if isIndex && !m.match(t.parts, folder) {
		m.place.Bundle = false
	}
	if !m.place.Bundle && (t.bundle || !m.match(t.parts, stem)) || t.excludes(file) {
		return Place{}, false
	}
	m.place.Slug = m.folders + m.place.Slug
	m.place.Date = strings.TrimRight(string(m.date[:]), "\x00")
	return m.place, true
}

func isNamePattern(exclude string) bool { return strings.Contains(exclude, "*") }

func (t Template) excludes(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if name == "" || name[0] == '.' || name == "node_modules" {
			return true
		}
	}
	for _, exclude := range t.exclude {
		if isNamePattern(exclude) && hasName(file[len(t.Root()):], exclude) {
			return true
		}
		if rest, ok := strings.CutPrefix(file, strings.TrimSuffix(exclude, "/")); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

func hasName(file, pattern string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if matched, _ := path.Match(pattern, name); matched && name != "" { // Collection.Check reports a bad pattern
			return true
		}
	}
	return false
}

// matcher backtracks over the parts of a template. A part records what it
// matched only once all those after it have matched, so a dead end leaves no trace.
type matcher struct {
	locales Locales
	place   Place
	folders string
	date    [len(dateShape)]byte
}

func (m *matcher) cutSuffix(rule suffixRule, stem string) (string, bool) {
	suffix := path.Ext(stem)
	if rule == suffixNever || suffix == "" || !m.locales.Has(suffix[1:]) {
		return stem, rule != suffixAlways
	}
	m.setLocale(suffix[1:], rule == suffixUnlessDefault)
	return strings.TrimSuffix(stem, suffix), true
}

func (m *matcher) setLocale(locale string, optional bool) {
	m.place.Locale, m.place.SpellsDefault = locale, optional && locale == m.locales.Default
}

func (m *matcher) match(parts []part, s string) bool {
	if len(parts) == 0 {
		return s == ""
	}
	switch p, rest := parts[0], parts[1:]; p.kind {
	case partLiteral:
		return strings.HasPrefix(s, p.text) && m.match(rest, s[len(p.text):])
	case partFolders:
		return m.matchFolders(rest, s)
	case partName, partID:
		return m.matchName(p.kind, rest, s)
	case partLocale:
		return m.matchLocale(p, rest, s)
	default:
		return m.matchDate(p.kind, rest, s)
	}
}

func (m *matcher) matchFolders(rest []part, s string) bool {
	for end := len(s); end >= 0; {
		end = strings.LastIndexByte(s[:end], '/')
		if m.match(rest, s[end+1:]) {
			m.folders = s[:end+1]
			return true
		}
	}
	return false
}

// matchName gives a slug as much as it can take and an id as little, so that
// the hyphens in {id}-{slug} and {slug}-{id} go to the slug.
func (m *matcher) matchName(kind partKind, rest []part, s string) bool {
	name, _, _ := strings.Cut(s, "/")
	for i := range len(name) {
		if n := len(name) - i; kind == partName && m.match(rest, s[n:]) {
			m.place.Slug = name[:n]
			return true
		}
		if n := i + 1; kind == partID && m.match(rest, s[n:]) {
			m.place.ID = name[:n]
			return true
		}
	}
	return false
}

func (m *matcher) matchLocale(p part, rest []part, s string) bool {
	marked, hasMark := strings.CutPrefix(s, p.before)
	for i := -1; hasMark && i < len(m.locales.Others); i++ {
		locale := m.locales.Default
		if i >= 0 {
			locale = m.locales.Others[i]
		}
		tail, named := strings.CutPrefix(marked, m.locales.folder(locale))
		if named && strings.HasPrefix(tail, p.after) && m.match(rest, tail[len(p.after):]) {
			m.setLocale(locale, p.optional)
			return true
		}
		// fr/index.md is the French home page, not a bundle named fr.
		if named && tail == "" && p.after != "" && m.place.Bundle {
			return false
		}
	}
	return p.optional && m.match(rest, s)
}

func (m *matcher) matchDate(kind partKind, rest []part, s string) bool {
	from, to := kind.dateSpan()
	if kind == partDate && hasShape(s, "0000-") && !startsWithDate(s) {
		return m.matchShortDate(rest, s)
	}
	if !hasShape(s, dateShape[from:to]) || !m.match(rest, s[to-from:]) {
		return false
	}
	copy(m.date[from:to], s)
	if from > 0 {
		m.date[from-1] = '-'
	}
	return true
}

var shortDate = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?`)

func (m *matcher) matchShortDate(rest []part, s string) bool {
	short := shortDate.FindString(s)
	if padded(short) == "" || !m.match(rest, s[len(short):]) {
		return false
	}
	copy(m.date[:], padded(short))
	m.place.ShortDate = short
	return true
}

// padded returns 2026-03-02 for 2026-3-2, and "" for what is no date.
func padded(short string) string {
	day, err := time.Parse("2006-1-2", short)
	if err != nil {
		return ""
	}
	return day.Format(time.DateOnly)
}
