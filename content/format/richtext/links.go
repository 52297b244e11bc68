package richtext

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// Link is something that a text points at.
type Link struct {
	// Target is an address as written, or the id in an asset's _ref.
	Target string
	// Image is set if the target is embedded and not merely linked to.
	Image bool
}

var (
	sourceCode    = regexp.MustCompile("``[^`]+``|`[^`]+`")
	htmlAttribute = regexp.MustCompile(`(?i)\b(href|src|srcset|poster)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>{]+))`)
	sourceLink    = regexp.MustCompile(`(?m)(?:(!\[[^\[\]]*)?\]\(|^\[[^\[\]^][^\[\]]*\]:)\s*(?:<([^<>\n]*)>|((?:[^\s()\\]|\\.|\([^\s()]*\))+))`)
)

// Links returns the distinct targets of a text's links, images and reference
// definitions, of src and href in its HTML and shortcodes, and of the assets
// and addresses kept in its comments. Code is not searched.
func Links(markdown string) []Link {
	if !strings.ContainsAny(markdown, "[<{") {
		return nil
	}
	found := linkSet{seen: map[Link]bool{}}
	for _, block := range readBlocks(markdown) {
		found.search(block, false)
	}
	return found.links
}

type linkSet struct {
	links []Link
	seen  map[Link]bool
}

func (s *linkSet) add(target string, isImage bool) {
	if link := (Link{target, isImage}); target != "" && !s.seen[link] {
		s.links, s.seen[link] = append(s.links, link), true
	}
}

// search goes by the names of attributes, so that it covers block types it does not know.
func (s *linkSet) search(v any, inAsset bool) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			s.search(item, inAsset)
		}
	case value.Object:
		for _, m := range v {
			text, _ := m.Value.(string)
			switch m.Key {
			case "href", "link":
				s.add(text, false)
			case "url", "_ref":
				s.add(text, inAsset || typeOf(v) == typeImage)
			case "src":
				s.add(text, true)
			case "html":
				s.searchHTML(text)
			case "markdown":
				s.searchSource(text)
			}
			s.search(m.Value, m.Key == "asset")
		}
	}
}

func (s *linkSet) searchHTML(text string) {
	for _, match := range htmlAttribute.FindAllStringSubmatch(text, -1) {
		name, target := strings.ToLower(match[1]), html.UnescapeString(cmp.Or(match[2:]...))
		if name != "srcset" {
			s.add(target, name != "href")
			continue
		}
		for candidate := range strings.SplitSeq(target, ",") {
			address, _, _ := strings.Cut(strings.TrimSpace(candidate), " ")
			s.add(address, true)
		}
	}
}

func (s *linkSet) searchSource(source string) {
	source = sourceCode.ReplaceAllString(source, "x")
	for _, match := range sourceLink.FindAllStringSubmatch(source, -1) {
		s.add(unescape(cmp.Or(match[2:]...)), match[1] != "")
	}
	s.searchHTML(source)
}
