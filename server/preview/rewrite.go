package preview

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/galley-cms/galley/content/review/builds/built"
)

// rewriter turns the addresses of a site into those of its preview.
type rewriter struct {
	base built.Base
	// prefix goes before each path.
	prefix string
}

func (r rewriter) address(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//") {
		return r.prefix + text
	}
	u, err := url.Parse(text)
	if err != nil || !r.base.Holds(u) {
		return text
	}
	u.Scheme, u.Host, u.User = "", "", nil
	return r.prefix + "/" + strings.TrimLeft(u.String(), "/")
}

// within rewrites the first group of each match of a pattern.
func (r rewriter) within(pattern *regexp.Regexp, text string) string {
	var out strings.Builder
	written := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		out.WriteString(text[written:at[2]] + r.address(text[at[2]:at[3]]))
		written = at[3]
	}
	return out.String() + text[written:]
}

var (
	inStyles  = regexp.MustCompile(`(?i)(?:url\(\s*['"]?|@import\s*['"])((?:/|https?:)[^'")\s]*)`)
	inRefresh = regexp.MustCompile(`(?i)^\s*[\d.]+\s*[;,]\s*url\s*=\s*['"]?([^'"]+)`)
)

func (r rewriter) styles(text string) string { return r.within(inStyles, text) }

// html leaves every byte as it is but those of the tags and styles that it changes.
func (r rewriter) html(page []byte) []byte {
	var out bytes.Buffer
	z, inStyle := html.NewTokenizer(bytes.NewReader(page)), false
	for {
		kind := z.Next()
		raw := string(z.Raw())
		switch kind {
		case html.ErrorToken:
			return out.Bytes()
		case html.TextToken:
			if inStyle {
				raw = r.styles(raw)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := z.Token()
			inStyle = tag.DataAtom == atom.Style
			if tag.DataAtom == atom.Noscript { // what is in it shows where scripts do not run
				z.NextIsNotRawText()
			}
			if attributes := r.attributes(tag); !slices.Equal(attributes, tag.Attr) {
				tag.Attr = attributes
				raw = tag.String()
			}
		default:
			inStyle = false
		}
		out.WriteString(raw)
	}
}

func (r rewriter) attributes(tag html.Token) (attributes []html.Attribute) {
	for _, a := range tag.Attr {
		switch a.Key {
		case "href", "src", "poster", "action", "data-src", "xlink:href":
			a.Val = r.address(a.Val)
		case "srcset", "imagesrcset", "data-srcset":
			a.Val = r.within(built.SourceSet, a.Val)
		case "style":
			a.Val = r.styles(a.Val)
		case "content":
			a.Val = r.within(inRefresh, a.Val)
		case "integrity":
			if tag.DataAtom == atom.Link { // a stylesheet's bytes change here
				continue
			}
		}
		attributes = append(attributes, a)
	}
	return attributes
}
