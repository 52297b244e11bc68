package generator

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // so that a site's time zone means the same on every machine
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
)

// Zone returns the time zone of that name. Without one it is UTC, which machines that build sites keep.
func Zone(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return time.UTC
	}
	return zone
}

var endsInZone = regexp.MustCompile(`:\d\d(\.\d+)? ?([A-Za-z]+|[-+]\d\d?(:?\d\d)?( \w+)?)$`)

// HasZone reports whether a date names its time zone.
func HasZone(date string) bool { return len(date) > len(time.DateOnly) && endsInZone.MatchString(date) }

// ParseTime reads a date of front matter. One that names no time zone is in the given one.
func ParseTime(date string, zone *time.Location) (time.Time, bool) {
	t, isDate := schema.ParseTime(date)
	if !isDate || zone == time.UTC || HasZone(date) {
		return t, isDate
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone), true
}

// Truth reads a value as YAML 1.1 does, which also takes yes, no, on and off for booleans.
func Truth(v any) (truth, isBoolean bool) {
	switch v {
	case true, "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case false, "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// MatchesAny reports whether a path matches one of the globs.
func MatchesAny(globs []string, file string) bool {
	for _, glob := range globs {
		if matched, _ := doublestar.Match(strings.TrimPrefix(glob, "./"), file); matched { // a bad glob matches nothing
			return true
		}
	}
	return false
}

// Keep returns the characters of a text that are wanted.
func Keep(text string, wanted func(r rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, text)
}

// Hyphenate joins the runs of letters and numbers in a text with hyphens.
func Hyphenate(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), "-")
}

// WithoutAccents takes the accents off letters.
func WithoutAccents(text string) string {
	return norm.NFC.String(Keep(norm.NFD.String(text), func(r rune) bool { return !unicode.Is(unicode.Mn, r) }))
}

// GitHubSlug makes a text an id as GitHub does, but for its case.
func GitHubSlug(text string) string {
	return strings.ReplaceAll(Keep(text, func(r rune) bool {
		return r == ' ' || r == '-' || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic)
	}), " ", "-")
}

// IDs are those that a page has given out, each with the last number that was put after it.
type IDs map[string]int

// Unique returns id, or if that is taken the first of id-1, id-2 and so on that is not.
func (taken IDs) Unique(id string) string {
	unique := id
	for _, isTaken := taken[unique]; isTaken; _, isTaken = taken[unique] {
		taken[id]++
		unique = id + "-" + strconv.Itoa(taken[id])
	}
	taken[unique] = 0
	return unique
}

// EachAnchor returns the id that is spelled out for each heading, or else the one that derive gives.
func EachAnchor(headings []markup.Heading, derive func(h markup.Heading) string) []string {
	anchors := make([]string, len(headings))
	for i, h := range headings {
		anchors[i] = h.ID
		if h.ID == "" {
			anchors[i] = derive(h)
		}
	}
	return anchors
}

// Typeset returns a heading's text with replacements made in all but its code.
func Typeset(h markup.Heading, replacements *strings.Replacer) string {
	var text strings.Builder
	at := 0
	for _, code := range h.Code {
		text.WriteString(replacements.Replace(h.Text[at:code.Start]) + code.In(h.Text))
		at = code.End
	}
	return text.String() + replacements.Replace(h.Text[at:])
}

// IgnorePatterns reads a file in the syntax of .gitignore that lies in the folder with the given names.
func IgnorePatterns(text string, folder []string) (patterns []gitignore.Pattern) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}
