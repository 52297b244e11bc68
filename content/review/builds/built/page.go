package built

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// page is what a reader sees of an HTML file, and can follow. It does not depend on where the file lies.
type page struct {
	blocks []*block
	// anchors are in order.
	anchors []string
	// hasContent says that the page marks its main part.
	hasContent bool
	// base, canonical and redirect are addresses as written, or "".
	base, canonical, redirect string
}

// block is a paragraph, a heading, a cell or the like. Pages share those that are alike.
type block struct {
	region region
	text   string
	// form is the text with its kind of block and its emphasis.
	form string
	refs []ref
}

// ref is an address as a page spells it.
type ref struct {
	kind   refKind
	target string
}

type refKind string

const (
	link       refKind = "link"
	image      refKind = "image"
	embedded   refKind = "embedded file"
	stylesheet refKind = "stylesheet"
)

func (p *page) regionOf(b *block) region {
	switch {
	case b.region != unmarked:
		return b.region
	case p.hasContent:
		return chrome
	}
	return content
}

func (p *page) hasAnchor(id string) bool {
	_, found := slices.BinarySearch(p.anchors, id)
	return found
}

var (
	// blockTags begin and end a block. Those that are true look different from a paragraph.
	blockTags = map[atom.Atom]bool{
		atom.H1: true, atom.H2: true, atom.H3: true, atom.H4: true, atom.H5: true, atom.H6: true, atom.Li: true,
		atom.Ol: true, atom.Pre: true, atom.Blockquote: true, atom.Th: true, atom.Td: true, atom.Dt: true, atom.Dd: true,
		atom.Summary: true, atom.Figcaption: true, atom.Hr: true,
		atom.P: false, atom.Div: false, atom.Ul: false, atom.Tr: false, atom.Table: false, atom.Section: false,
		atom.Main: false, atom.Article: false, atom.Nav: false, atom.Header: false, atom.Footer: false, atom.Aside: false,
		atom.Body: false, atom.Title: false, atom.Figure: false, atom.Details: false, atom.Option: false,
	}
	emphasisTags = setOf(atom.Strong, atom.B, atom.Em, atom.I, atom.Code, atom.Del, atom.S, atom.Sub, atom.Sup, atom.Mark,
		atom.Kbd, atom.Br)
	// titleSeparator parts a page's name from the site's.
	titleSeparator = regexp.MustCompile(`\s[|\-–—·•]\s`)
	refreshTarget  = regexp.MustCompile(`(?i)^\s*[\d.]+\s*[;,]\s*url\s*=\s*['"]?([^'"]+)`)
)

// pageParser collects a page, one block at a time.
type pageParser struct {
	page page
	// shared holds the blocks that are known, by their key.
	shared *sync.Map

	region     region
	text, form []byte
	refs       []ref
	// spaced is set if a space is due before more text.
	spaced bool
}

func parsePage(data []byte, shared *sync.Map) *page {
	p := &pageParser{shared: shared}
	for t := range tokensOf(data) {
		distinct, isBlock := blockTags[t.tag]
		if isBlock || t.region != p.region {
			p.endBlock()
		}
		p.region, p.page.hasContent = t.region, p.page.hasContent || t.region == content
		switch t.kind {
		case html.TextToken:
			p.addText(t)
		case html.StartTagToken, html.SelfClosingTagToken:
			if distinct || emphasisTags[t.tag] {
				p.form = append(append(p.form, 1), t.tag.String()...)
			}
			p.addTag(t)
		case html.EndTagToken:
			if distinct {
				p.form = p.form[:0]
			} else if emphasisTags[t.tag] {
				p.form = append(p.form, 2)
			}
		}
	}
	p.endBlock()
	slices.Sort(p.page.anchors)
	return new(p.page)
}

func (p *pageParser) addText(t *token) {
	text := t.raw
	if bytes.IndexByte(text, '&') >= 0 {
		text = []byte(html.UnescapeString(string(text)))
	}
	if t.within != atom.Title || t.drawn {
		p.write(text, t.preformatted)
		return
	}
	for _, part := range titleSeparator.Split(string(text), -1) {
		p.write([]byte(part), false)
		p.endBlock()
	}
}

// write adds text with its spacing collapsed, as a browser shows it.
func (p *pageParser) write(text []byte, preformatted bool) {
	for _, c := range text {
		if c == ' ' || c == '\n' || c == '\t' || c == '\r' {
			p.spaced = len(p.text) > 0
			if preformatted {
				p.form = append(p.form, c)
			}
			continue
		}
		if p.spaced {
			p.text, p.form, p.spaced = append(p.text, ' '), append(p.form, ' '), false
		}
		p.text, p.form = append(p.text, c), append(p.form, c)
	}
}

func (p *pageParser) addTag(t *token) {
	if id := t.get(atom.Id); id != "" {
		p.page.anchors = append(p.page.anchors, id)
	}
	switch t.tag {
	case atom.A, atom.Area:
		if name := t.get(atom.Name); name != "" {
			p.page.anchors = append(p.page.anchors, name)
		}
		p.addRef(link, t.get(atom.Href))
	case atom.Br:
		p.write([]byte(" "), false)
	case atom.Img, atom.Source:
		p.write([]byte(t.get(atom.Alt)), false)
		p.addRef(image, t.get(atom.Src))
		for _, candidate := range SourceSet.FindAllStringSubmatch(t.get(atom.Srcset), -1) {
			p.addRef(image, candidate[1])
		}
	case atom.Video, atom.Audio, atom.Iframe, atom.Embed:
		p.addRef(embedded, t.get(atom.Src))
		p.addRef(image, t.get(atom.Poster))
	case atom.Base:
		p.page.base = t.get(atom.Href)
	case atom.Link:
		p.addLinkTag(strings.Fields(t.get(atom.Rel)), t.get(atom.Href))
	case atom.Meta:
		target := refreshTarget.FindStringSubmatch(t.get(atom.Content))
		if target != nil && strings.EqualFold(t.get(atom.HttpEquiv), "refresh") {
			p.page.redirect = target[1]
			p.addRef(link, target[1])
		}
	}
}

// SourceSet matches each candidate of a srcset attribute. Its group is the address.
var SourceSet = regexp.MustCompile(`([^\s,](?:\S*[^\s,])?)(?:\s+[^,]*)?`)

func (p *pageParser) addLinkTag(relations []string, href string) {
	if slices.Contains(relations, "canonical") {
		p.page.canonical = href
	}
	if slices.Contains(relations, "stylesheet") {
		p.endBlock()
		p.region = navigation // it is the site's, wherever it stands
		p.addRef(stylesheet, href)
		p.endBlock()
	}
}

func (p *pageParser) addRef(kind refKind, target string) {
	if target = strings.TrimSpace(target); target != "" {
		p.refs = append(p.refs, ref{kind, target})
	}
}

// endBlock adds what has been collected. Without text or addresses that is nothing, and its kind passes to the next block.
func (p *pageParser) endBlock() {
	if len(p.text) == 0 && len(p.refs) == 0 {
		return
	}
	key := append(p.form, 0, byte(p.region))
	for _, r := range p.refs {
		key = append(append(key, 0, r.kind[0]), r.target...)
	}
	known, found := p.shared.Load(string(key))
	if !found {
		whole := string(key)
		known, _ = p.shared.LoadOrStore(whole, &block{p.region, string(p.text), whole[:len(p.form)], slices.Clone(p.refs)})
	}
	p.page.blocks = append(p.page.blocks, known.(*block))
	p.text, p.form, p.refs, p.spaced = p.text[:0], key[:0], p.refs[:0], false
}
