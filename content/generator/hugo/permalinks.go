package hugo

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/generator"
)

// permalink is the pattern for the URLs of some pages.
type permalink struct {
	target  target
	pattern string
}

// readPermalinks takes all three forms: by section, by kind and section, and a list with targets.
func readPermalinks(c generator.Table) (all []permalink) {
	if _, isList := c.Get("permalinks").([]any); isList {
		for _, item := range c.Tables("permalinks") {
			all = append(all, permalink{readTarget(item.Table("target")), item.Text("pattern")})
		}
		return all
	}
	add := func(kind, section string, pattern any) {
		glob := "/*"
		section = strings.ToLower(strings.Trim(section, " /"))
		if section != "" {
			glob = "/{" + section + "," + section + "/**}"
		}
		if text, isText := pattern.(string); isText {
			all = append(all, permalink{target{kind: kind, path: glob}, text})
		}
	}
	for _, outer := range c.Table("permalinks") {
		add("{page,term}", outer.Key, outer.Value)
		for _, inner := range generator.TableOf(outer.Value) {
			add(strings.ToLower(outer.Key), inner.Key, inner.Value)
		}
	}
	return all
}

func (p *page) permalinkFor(kind string) string {
	for _, l := range p.permalinks {
		if l.target.matches(kind, p) {
			return l.pattern
		}
	}
	return ""
}

// globMatches takes "" for any text. In Hugo's globs ** stands for any characters, slashes too.
func globMatches(glob, text string) bool {
	if glob == "" {
		return true
	}
	if open := strings.LastIndexByte(glob, '{'); open >= 0 && strings.Contains(glob[open:], "}") {
		choices, rest, _ := strings.Cut(glob[open+1:], "}")
		for choice := range strings.SplitSeq(choices, ",") {
			if whole := glob[:open] + choice + rest; whole != "" && globMatches(whole, text) {
				return true
			}
		}
		return false
	}
	// With another mark for the slash in both, a lone star crosses it.
	if strings.Contains(glob, "**") && !strings.Contains(strings.ReplaceAll(glob, "**", ""), "*") {
		glob, text = strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00")
	}
	return generator.MatchesAny([]string{glob}, text)
}

var token = regexp.MustCompile(`\\:|:\w+(\[.+?\])?`)

// expand fills in the tokens of a permalink.
func (m *model) expand(p *page, pattern string) (expanded string, isKnown bool) {
	if !strings.Contains(pattern, ":") {
		return pattern, true
	}
	isKnown = true
	expanded = token.ReplaceAllStringFunc(pattern, func(found string) string {
		if found == `\:` {
			return ":"
		}
		text, knows := m.tokenValue(p, found[1:])
		isKnown = isKnown && knows
		return text
	})
	expanded, _ = url.QueryUnescape(expanded) // as Hugo does, which makes a plus a space
	return expanded, isKnown
}

func (m *model) tokenValue(p *page, token string) (text string, isKnown bool) {
	name, cut, _ := strings.Cut(token, "[")
	baseName := path.Base(cmp.Or(p.spelt, "/"))
	fileName := baseName
	if p.isBranch() {
		fileName = ""
	}
	switch name {
	case "title":
		text = m.text(p, "title")
	case "slug":
		text = cmp.Or(m.slugOf(p), m.text(p, "title"))
	case "filename":
		text = fileName
	case "slugorfilename":
		text = cmp.Or(m.slugOf(p), fileName)
	case "contentbasename":
		text = baseName
	case "slugorcontentbasename":
		text = cmp.Or(m.slugOf(p), baseName)
	case "section":
		return p.section(), true
	case "sections", "sectionslug", "sectionslugs":
		return m.sectionsValue(p, name, strings.TrimSuffix(cut, "]"))
	default:
		date, isKnown := m.dateOf(p, p.date)
		// A section without a date takes that of its newest page.
		return formatDate(date, name), isKnown && (!p.isBranch() || !date.IsZero())
	}
	return p.sanitize(text), true
}

func (m *model) sectionsValue(p *page, token, cut string) (text string, isKnown bool) {
	sections := p.within.sections
	if p.isBranch() {
		own := section{p.spelt, cmp.Or(m.slugOf(p), m.text(p, "title"))}
		sections = append(sections[:len(sections):len(sections)], own)
	}
	if len(sections) == 0 {
		return "", true
	}
	if token == "sections" {
		return path.Join(slice(strings.Split(normalize(sections[len(sections)-1].spelt[1:]), "/"), cut)...), true
	}
	if token == "sectionslug" {
		sections = sections[:1]
	}
	var slugs []string
	for _, s := range sections {
		if s.slug == "" { // Hugo makes up a title, by its rules for English plurals
			return "", false
		}
		slugs = append(slugs, p.sanitize(s.slug))
	}
	return path.Join(slice(slugs, cut)...), true
}

// slice takes a part of names as 1:, :last, 1:2 or last says; "" is all.
func slice(names []string, cut string) []string {
	bound := func(text string, usual int) int {
		if text == "last" {
			return len(names) - 1
		}
		n, err := strconv.Atoi(text)
		if err != nil {
			return usual
		}
		return min(max(n, 0), len(names))
	}
	low, high, isRange := strings.Cut(cut, ":")
	from, to := bound(low, 0), bound(high, len(names))
	if !isRange && cut != "" {
		to = min(from+1, len(names))
	}
	return names[from:max(from, to)]
}

func formatDate(date time.Time, token string) string {
	switch token {
	case "year":
		return strconv.Itoa(date.Year())
	case "weekday":
		return strconv.Itoa(int(date.Weekday()))
	case "yearday":
		return strconv.Itoa(date.YearDay())
	}
	layouts := map[string]string{"month": "01", "monthname": "January", "day": "02", "weekdayname": "Monday"}
	return date.Format(cmp.Or(layouts[token], token))
}
