package schema

import (
	"path"
	"strings"
	"time"
)

// URLParts are what the tokens of a URL pattern stand for.
type URLParts struct {
	// Slug may span folders, and is empty for a home page.
	Slug, ID, Locale string
	// IsDefault is set if Locale is the site's default, which {locale?} leaves out.
	IsDefault bool
	// TitleSlug and Categories are spelt as in a URL.
	TitleSlug, Categories string
	// Day starts the name of a dated file.
	Day  string
	Time time.Time
}

var timeTokens = map[string]string{"{year}": "2006", "{month}": "01", "{day}": "02", "{hour}": "15", "{minute}": "04", "{second}": "05"}

// expand returns an unknown token as it is.
func (p URLParts) expand(token string) string {
	folders, name := path.Split(p.Slug)
	switch token {
	case "{slug}":
		return p.Slug
	case "{folders}":
		return strings.TrimSuffix(folders, "/")
	case "{name}":
		return name
	case "{datedSlug}":
		return folders + p.Day + "-" + name
	case "{id}":
		return p.ID
	case "{titleSlug}":
		return p.TitleSlug
	case "{categories}":
		return p.Categories
	case "{locale}", "{locale?}":
		if p.IsDefault && token == "{locale?}" {
			return ""
		}
		return p.Locale
	}
	if layout, isTime := timeTokens[token]; isTime {
		return p.Time.Format(layout)
	}
	return token
}

// UnknownURL is the pattern of a collection whose addresses no pattern can give.
const UnknownURL = "unknown"

// CheckURLPattern checks a pattern such as /blog/{year}/{slug}. The empty pattern is valid.
func CheckURLPattern(pattern string) error {
	if pattern == "" || pattern == UnknownURL {
		return nil
	}
	if strings.ContainsAny(ExpandURL(pattern, URLParts{}), "{}") {
		return refuse(CodeInvalidURLPattern, "the URL pattern %q has an unknown token: use {slug}, {folders}, {name}, {datedSlug}, {id}, {titleSlug}, {categories}, "+
			"{locale}, {locale?}, {year}, {month}, {day}, {hour}, {minute} or {second}", pattern)
	}
	if plain := token.ReplaceAllString(pattern, "x"); pattern[0] != '/' || !IsLink(plain) || strings.ContainsAny(plain, " ?#") {
		return refuse(CodeInvalidURLPattern, "the URL pattern %q is not a path on the site: start it with one / and leave out spaces, ? and #", pattern)
	}
	for segment := range strings.SplitSeq(pattern, "/") {
		if strings.Count(segment, "{") > 1 {
			return refuse(CodeInvalidURLPattern, "the URL pattern %q has several tokens in %q: put a / between them", pattern, segment)
		}
	}
	return nil
}

// ExpandURL fills in a URL pattern, without percent-encoding. A token that
// stands for nothing takes its slash with it.
func ExpandURL(pattern string, parts URLParts) string {
	if pattern == UnknownURL {
		return ""
	}
	var address strings.Builder
	for segment := range strings.SplitAfterSeq(pattern, "/") {
		if from, to := strings.IndexByte(segment, '{'), strings.IndexByte(segment, '}')+1; 0 <= from && from < to {
			segment = segment[:from] + parts.expand(segment[from:to]) + segment[to:]
			if segment == "/" {
				continue
			}
		}
		address.WriteString(segment)
	}
	return address.String()
}
