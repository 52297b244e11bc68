package markup

import (
	"path"
	"strings"
)

// Dialect is how a generator reads the text of one file. The zero value is
// GitHub's Markdown: CommonMark with tables, footnotes and bare addresses.
type Dialect struct {
	Syntax Syntax
	// Templates is the template language that the generator runs over the text.
	Templates Templates
	// Attributes is set if {#id} after a heading, or {: #id} after any block, gives it that id.
	Attributes bool
	// Admonitions is set if what is indented under !!!, ??? or === "Tab" is prose, as in MkDocs.
	Admonitions bool
	// NoIndentedCode is set if indentation alone makes no code block, as in Eleventy. MDX implies it.
	NoIndentedCode bool
	// DefinitionLists is set if a line that starts with a colon defines the term above it.
	DefinitionLists bool
	// TermAnchors is set if the terms of a definition list get anchors as headings do.
	TermAnchors bool
	// WikiLinks is set if [[name]] is a link to the page of that name.
	WikiLinks bool
	// Snippets is set if --8<-- (MkDocs), or <<< and <!--@include: --> (VitePress), pull in other files.
	Snippets bool
}

// Syntax is the language of a text.
type Syntax int

// The syntaxes.
const (
	CommonMark Syntax = iota
	// MDX has imports, JSX and expressions, and no indented code.
	MDX
	// HTML has no Markdown at all.
	HTML
	// Kramdown is Jekyll's. An address in it may hold spaces.
	Kramdown
	// PythonMarkdown is MkDocs's. An address in it may hold spaces, and #Heading needs none.
	PythonMarkdown
)

// Templates is a template language inside a text.
type Templates int

// The template languages.
const (
	// NoTemplates still takes {{ }} and {% %} in prose for tags, since a plugin may run them.
	NoTemplates Templates = iota
	// Shortcodes are Hugo's. They run inside code too.
	Shortcodes
	// Liquid is Jekyll's and Eleventy's, and stands for Nunjucks and Jinja. It runs inside code too.
	Liquid
	// Tera is Zola's.
	Tera
)

// DialectOf returns the dialect of a file of which only the extension is known.
func DialectOf(file string) Dialect {
	d := Dialect{Attributes: true, WikiLinks: true}
	switch strings.ToLower(path.Ext(file)) {
	case ".mdx":
		d.Syntax = MDX
	case ".html", ".htm":
		d = Dialect{Syntax: HTML}
	}
	return d
}
