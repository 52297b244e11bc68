package hugo

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/generator"
)

func (m *model) Address(r *generator.Repository, from generator.Page) generator.Address {
	p := m.read(r, from)
	switch {
	case p == nil:
		return generator.Unknown("Hugo does not read its files as content")
	case m.mayBeMounted:
		return generator.Unknown("a Hugo module may mount its folders elsewhere")
	case p.within.bundle != "":
		return generator.Address{}
	}
	if moved := p.fields.Text("path"); moved != "" {
		p.spelt = path.Join("/", moved)
	}
	kind := m.kindOf(p)
	pinned := m.text(p, "url")
	pattern := cmp.Or(pinned, p.permalinkFor(kind))
	expanded, isKnown := m.expand(p, pattern)
	switch {
	case !isKnown:
		unknown := generator.Unknown("the permalink %s needs what only Hugo knows", pattern)
		unknown.Own = pinned != ""
		return unknown
	case pinned != "" && kind != "home":
		return generator.Address{URL: p.pinnedURL(expanded)}
	}
	return generator.Address{URL: p.prefix + m.derivedURL(p, kind, expanded)}
}

// pinnedURL reads the url of front matter, which is taken as it is spelt.
func (p *page) pinnedURL(pinned string) string {
	address := path.Clean("/" + pinned)
	if strings.HasSuffix(pinned, "/") || !strings.Contains(pinned, ".") {
		address = strings.TrimSuffix(address, "/") + "/"
	}
	if !strings.HasPrefix(pinned, "/") {
		address = p.prefix + address
	}
	return withoutIndex(address)
}

func withoutIndex(address string) string {
	if folder, isIndex := strings.CutSuffix(address, "/index.html"); isIndex {
		return folder + "/"
	}
	return address
}

// derivedURL makes the URL from an expanded permalink or, if that is "", from the page's path.
func (m *model) derivedURL(p *page, kind, permalink string) string {
	if kind == "home" {
		return "/"
	}
	isUgly := isTrue(p.Get("uglyURLs")) || isTrue(p.Table.Table("uglyURLs").Get(p.section()))
	address := p.cased(p.spelt)
	if permalink != "" {
		address = path.Clean("/" + permalink)
	}
	if permalink == "" && kind == "page" {
		dir, name := path.Split(address)
		name = cmp.Or(m.slugOf(p), name)
		isUgly = isUgly || name == "index" && !p.isLeafBundle()
		address = p.sanitize(dir) + p.sanitize(name)
	}
	address = generator.Unescaped(strings.TrimSuffix(path.Clean(p.sanitize(address)), "/"))
	if isUgly && (kind == "page" || kind == "term") {
		return withoutIndex(address + ".html")
	}
	return address + "/"
}

// cased returns a logical path as URLs start from it.
func (p *page) cased(spelt string) string {
	if p.keepsCase {
		return spelt
	}
	return normalize(spelt)
}

// sanitize drops what Hugo allows in no path, and puts one hyphen for spaces that have none beside them.
func (p *page) sanitize(text string) string {
	if !isPlain(text) {
		text = allowedIn(text)
	}
	if p.dropsAccents {
		text = generator.WithoutAccents(text)
	}
	if p.keepsCase {
		return text
	}
	return strings.ToLower(text)
}

// isPlain is a quick test that most paths pass, and none with a character that is not allowed.
func isPlain(text string) bool {
	for _, c := range []byte(text) {
		if (c < 'a' || c > 'z') && (c < '-' || c > '9') && (c < 'A' || c > 'Z') && c != '_' {
			return false
		}
	}
	return true
}

func allowedIn(text string) string {
	var kept strings.Builder
	needsHyphen := false
	for i, r := range text {
		switch {
		case isAllowed(r, text[i:]):
			if needsHyphen && r != '-' {
				kept.WriteByte('-')
			}
			kept.WriteRune(r)
			needsHyphen = false
		case unicode.IsSpace(r):
			needsHyphen = kept.Len() > 0 && !strings.HasSuffix(kept.String(), "-")
		}
	}
	return kept.String()
}

// isAllowed takes a character and the text that starts with it.
func isAllowed(r rune, rest string) bool {
	if r == '%' && len(rest) >= len("%20") {
		_, err := url.PathUnescape(rest[:len("%20")])
		return err == nil
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`./\_#+~-@`, r) || unicode.IsMark(r)
}

// RedirectRoot is that of the page's language, from which Hugo reads aliases.
func (m *model) RedirectRoot(from generator.Page, address string) string {
	if p := m.place(from.Path); p != nil && strings.HasPrefix(address, p.prefix+"/") {
		return p.prefix
	}
	return ""
}
