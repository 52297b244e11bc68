package buildcode

import (
	"path"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

var (
	scriptMatter    = regexp.MustCompile(`(?is)\A\x{feff}?\s*---[ \t]*(?:js|javascript|node|coffee|coffeescript|cson)\b.*?(?:\n---|\z)`)
	templateTag     = regexp.MustCompile(`(?s)\{\{.*?(?:\}\}|\z)|\{%.*?(?:%\}|\z)|<%.*?(?:%>|\z)|\btemplateEngineOverride\b[^\n]*`)
	inlineShortcode = regexp.MustCompile(`(?s)\{\{[<%]\s*[^\s/]*\.inline\b.*\.inline\s*[>%]\}\}`)
	snippet         = regexp.MustCompile(`(?m)<<<[ \t]+\S.*$|^[ \t>]*<<<.*$|(?s:<!--\s*@include:.*?-->)|-+8<-+[ \t]*\n(?s:.*?)(?:-+8<-+|\z)|-+8<-+.*$`)
)

// reading is how a generator reads one page.
type reading struct {
	generator.Code
	isMDX bool
	// isGuess is set if the generator is not known.
	isGuess bool
}

func readingOf(site *generator.Site, file string) reading {
	isMDX := site.Dialect(file).Syntax == markup.MDX || strings.EqualFold(path.Ext(file), ".mdx")
	return reading{site.Code, isMDX, site.Name == ""}
}

// pieces returns the code in a page.
func (r reading) pieces(file, text string) []piece {
	pieces := matches("script front matter", scriptMatter, text)
	if r.InlineShortcodes { // other shortcodes only call the site's own templates
		pieces = append(pieces, matches("template code", inlineShortcode, text)...)
	}
	if r.TemplateTags && (!r.isGuess || !r.isMDX) {
		pieces = append(pieces, matches("template code", templateTag, text)...)
	}
	if r.Snippets {
		pieces = append(pieces, matches("included file", snippet, text)...)
	}
	if doc, err := codec.Parse(file, text); err == nil && doc.Syntax == codec.YAML {
		text = doc.Body()
	}
	switch {
	case r.isMDX:
		pieces = append(pieces, mdxPieces(text)...)
	case r.Vue:
		pieces = append(pieces, vuePieces(text)...)
	}
	return pieces
}

func matches(kind string, pattern *regexp.Regexp, text string) (pieces []piece) {
	for _, match := range pattern.FindAllString(text, -1) {
		pieces = append(pieces, piece{kind, match})
	}
	return pieces
}

var relativePath = regexp.MustCompile(`(?:^|["'\s:])\.\.?/[^"'\s]*`)

// key stays the same when a page moves and the relative paths in its code follow.
func (p piece) key(file string) string {
	return relativePath.ReplaceAllStringFunc(p.text, func(match string) string {
		start := strings.IndexByte(match, '.')
		return match[:start] + "\x00" + path.Join(path.Dir(file), match[start:])
	})
}

var imageImport = regexp.MustCompile(`(?i)^import \w+ from ['"](?:\.\.?|~|@site)/[\w./ -]+\.(?:png|jpe?g|gif|webp|avif|svg)['"];?$`)

// isData reports whether a piece of MDX is only a comment, a plain value or the import of an image.
func (p piece) isData() bool {
	inner, isClosed := strings.CutSuffix(strings.TrimPrefix(p.text, "{"), "}")
	if p.kind == mdxExpression && isClosed {
		return literal.OnlyDataDiffers("value.js", "export default [];", "export default ["+inner+"];", []string{""})
	}
	return p.kind == mdxModule && imageImport.MatchString(p.text)
}
