package hugo

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

func (m *model) Standing(r *generator.Repository, from generator.Page) generator.Standing {
	p := m.read(r, from)
	if p == nil {
		return m.Defaults.Standing(r, from)
	}
	s := m.draft(p)
	s.Never = m.whyNever(p)
	if !isTrue(p.Get("buildFuture")) {
		s.From, _ = m.dateOf(p, p.publishDate)
	}
	if !isTrue(p.Get("buildExpired")) {
		s.Until, _ = m.dateOf(p, p.expiryDate)
	}
	return s
}

func (m *model) draft(p *page) (s generator.Standing) {
	if isTrue(p.Get("buildDrafts")) {
		return s
	}
	s.Switch = generator.Switch{Name: p.fields.Spelling("draft"), ForDraft: true}
	if draft, from := m.get(p, "draft"); draft != nil {
		s.Draft, s.DraftBy = isTrue(draft), from
		return s
	}
	v, from := m.get(p, "published")
	if published, isBoolean := boolean(v); isBoolean {
		s.Draft, s.DraftBy, s.Switch = !published, from, generator.Switch{Name: p.fields.Spelling("published")}
	}
	return s
}

func (m *model) whyNever(p *page) string {
	render := generator.TableOf(m.value(p, "_build")).Over(generator.TableOf(m.value(p, "build"))).Get("render")
	outputs := value.AsList(m.value(p, "outputs"))
	isHTML := func(format any) bool { return strings.EqualFold(generator.TextOf(format), "html") }
	isKind := func(kind string) bool { return strings.EqualFold(kind, m.kindOf(p)) }
	switch {
	case m.isIgnored(p):
		return "Hugo ignores its file"
	case p.within.bundle != "":
		return "it is a resource of " + p.within.bundle
	case p.isDisabled:
		return "its language is disabled"
	case isTrue(m.value(p, "headless")):
		return "it is headless"
	case render == "never" || render == "link" || render == false:
		return "build.render turns it off"
	case len(outputs) > 0 && !slices.ContainsFunc(outputs, isHTML):
		return "its outputs leave out HTML"
	case slices.ContainsFunc(p.Names("disableKinds"), isKind):
		return "disableKinds has its kind"
	}
	return ""
}

func (m *model) isIgnored(p *page) bool {
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString("/" + p.file) }
	return strings.Contains("/"+generator.Relative(p.mount.source, p.file), "/#") || slices.ContainsFunc(m.ignored, matches)
}

// dateOf returns the first date that one of the keys gives. It is not known if that would come from Git or the disk.
func (m *model) dateOf(p *page, keys []string) (date time.Time, isKnown bool) {
	for _, key := range keys {
		switch key {
		case ":filemodtime":
			return time.Time{}, false
		case ":git":
			if isTrue(p.Get("enableGitInfo")) {
				return time.Time{}, false
			}
		case ":filename":
			date, _ = p.dateInName()
		default:
			date, _ = generator.ParseTime(m.text(p, key), p.zone)
		}
		if !date.IsZero() {
			break
		}
	}
	return date, true
}

// dateInName splits a name such as 2026-03-02-trip.
func (p *page) dateInName() (date time.Time, rest string) {
	const withTime = "2006-01-02T15-04-05"
	name := path.Base(p.spelt)
	for _, layout := range []string{withTime, time.DateOnly} {
		if len(name) < len(layout) {
			continue
		}
		text := []byte(name[:len(layout)])
		if layout == withTime {
			text[len(time.DateOnly)] = 'T'
		}
		if date, err := time.ParseInLocation(layout, string(text), p.zone); err == nil {
			return date, strings.Trim(name[len(layout):], " -_")
		}
	}
	return time.Time{}, ""
}

// slugOf returns the slug of front matter, or the one that comes with a date that is taken from the name.
func (m *model) slugOf(p *page) string {
	if slug := m.value(p, "slug"); slug != nil {
		return strings.Trim(generator.TextOf(slug), "-")
	}
	for _, keys := range [][]string{p.date, p.publishDate} {
		if at := slices.Index(keys, ":filename"); at >= 0 {
			if earlier, _ := m.dateOf(p, keys[:at]); earlier.IsZero() {
				_, rest := p.dateInName()
				return rest
			}
		}
	}
	return ""
}
