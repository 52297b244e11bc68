package built

import (
	"bytes"
	"iter"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// region is the part of a page that something lies in.
type region uint8

const (
	// unmarked is outside every landmark. On a page without a main part it is the content.
	unmarked region = iota
	content
	// chrome is the site's header, footer and sidebars.
	chrome
	navigation
)

// token is a tag or a run of text that a reader may see.
type token struct {
	kind html.TokenType
	tag  atom.Atom
	// attributes are those of usefulAttributes. The next token reuses them.
	attributes []attribute
	// raw is the token as written, and start its offset.
	raw    []byte
	start  int
	region region
	// within is the innermost open element, and preformatted says whether spacing counts.
	within       atom.Atom
	preformatted bool
	// drawn is set inside SVG and MathML.
	drawn bool
}

type attribute struct {
	name  atom.Atom
	value string
}

func (t *token) get(name atom.Atom) string {
	for _, a := range t.attributes {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

func setOf(atoms ...atom.Atom) map[atom.Atom]bool {
	set := map[atom.Atom]bool{}
	for _, a := range atoms {
		set[a] = true
	}
	return set
}

var (
	usefulAttributes = setOf(atom.Id, atom.Name, atom.Href, atom.Src, atom.Srcset, atom.Poster, atom.Alt, atom.Rel,
		atom.Content, atom.HttpEquiv)
	voidTags = setOf(atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Source, atom.Track, atom.Wbr)
	unseenTags = setOf(atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe)
)

// element is an open tag, with what holds for all that is in it.
type element struct {
	tag                         atom.Atom
	region                      region
	unseen, preformatted, drawn bool
}

// maxDepth bounds the search for the element that a tag ends.
const maxDepth = 512

// tokensOf yields the tokens of a page. It builds no tree, which would take several times as long.
func tokensOf(page []byte) iter.Seq[*token] {
	return func(yield func(*token) bool) {
		z, open, t := html.NewTokenizer(bytes.NewReader(page)), []element{{}}, &token{}
		for offset := 0; ; {
			t.kind = z.Next()
			if t.kind == html.ErrorToken {
				return
			}
			t.start, offset = offset, offset+len(z.Raw())
			t.raw, t.tag, t.attributes = page[t.start:offset], 0, t.attributes[:0]
			inside := open[len(open)-1]
			switch t.kind {
			case html.StartTagToken, html.SelfClosingTagToken:
				role := t.readTag(z)
				inside = inside.child(t.tag, role)
				if t.kind == html.SelfClosingTagToken {
					z.NextIsNotRawText()
				} else if !voidTags[t.tag] && len(open) < maxDepth {
					open = append(open, inside)
				}
			case html.EndTagToken:
				t.readTag(z)
				open = closed(open, t.tag)
			}
			t.region, t.within, t.preformatted, t.drawn = inside.region, inside.tag, inside.preformatted, inside.drawn
			isSeen := !inside.unseen || t.tag == atom.Iframe
			if isSeen && !yield(t) {
				return
			}
		}
	}
}

// readTag fills in the tag and its attributes, and returns its ARIA role.
func (t *token) readTag(z *html.Tokenizer) (role string) {
	name, more := z.TagName()
	t.tag = atom.Lookup(name)
	for more {
		var key, value []byte
		key, value, more = z.TagAttr()
		if known := atom.Lookup(key); usefulAttributes[known] {
			t.attributes = append(t.attributes, attribute{known, string(value)})
		} else if string(key) == "role" {
			role = string(value)
		}
	}
	return role
}

func (e element) child(tag atom.Atom, role string) element {
	e.tag = tag
	e.unseen = e.unseen || unseenTags[tag]
	e.preformatted = e.preformatted || tag == atom.Pre
	e.drawn = e.drawn || tag == atom.Svg || tag == atom.Math
	switch {
	case tag == atom.Nav, role == "navigation":
		e.region = navigation
	case e.region != unmarked:
	case tag == atom.Main, tag == atom.Article, role == "main":
		e.region = content
	case tag == atom.Header, tag == atom.Footer, tag == atom.Aside:
		e.region = chrome
	}
	return e
}

// closed returns open without the innermost element of a kind, and all that was left open in it.
func closed(open []element, tag atom.Atom) []element {
	for i, e := range slices.Backward(open) {
		if e.tag == tag && i > 0 {
			return open[:i]
		}
	}
	return open
}
