package links

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/markup"
)

// foldAnchor keeps only letters and digits, since generators disagree about all else in a heading's id.
func foldAnchor(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// unseen is the markup in a heading that gives no text. A code span gives all of its own.
var unseen = regexp.MustCompile("(`[^`]*`)|\\]\\([^()]*\\)|\\]\\[[^\\[\\]]*\\]|</?[A-Za-z][^<>]*>|\\{[^{}]*\\}+")

func anchorsIn(outline *markup.Outline) (anchors []string) {
	for _, heading := range outline.Headings {
		if strings.ContainsAny(heading, "]<{&") {
			heading = html.UnescapeString(unseen.ReplaceAllString(heading, "$1"))
		}
		anchors = append(anchors, strings.Clone(foldAnchor(heading)))
	}
	for _, id := range outline.IDs {
		anchors = append(anchors, strings.Clone(foldAnchor(id)))
	}
	return anchors
}

// implied are the anchors that browsers and footnotes bring.
var implied = regexp.MustCompile(`^(_?top$|$|:~:|(user-content-)?fn(ref)?[-:\d])`)

// HasAnchor reports whether an entry has the anchor, or may have it from a text that it includes.
func (s *Site) HasAnchor(e *snapshot.Entry, anchor string) bool {
	p := s.pages().Get(e.ID)
	wanted := foldAnchor(anchor)
	if _, found := slices.BinarySearch(p.anchors, wanted); found || p.includes || e.Problem != nil || implied.MatchString(anchor) {
		return true
	}
	// A repeated heading gets a number.
	first := strings.TrimRight(wanted, "0123456789")
	at, _ := slices.BinarySearch(p.anchors, first)
	return at+1 < len(p.anchors) && p.anchors[at+1] == first
}
