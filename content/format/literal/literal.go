// Package literal reads the plain data in a site's own files, be they YAML, TOML, JSON,
// JavaScript, TypeScript or a list of redirects, and edits single values in place.
package literal

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/galley-cms/galley/content/format/codec"
)

// Kind is what a Node holds.
type Kind int

// The kinds.
const (
	// Code is all that is not plain data: an expression, a statement, or a YAML value with a tag or an alias.
	Code Kind = iota
	Text
	// Scalar is a number, a boolean or null.
	Scalar
	List
	Map
)

// Node is a value. It never changes.
type Node struct {
	Kind Kind
	// Key is its name in a Map, or the name that a statement declares.
	Key string
	// Value is a Text's string. For Scalar and Code it is the source.
	Value string
	// Items are those of a List or Map, or the literals inside Code.
	Items  []*Node
	Parent *Node

	// lead is where its key or dash starts, and tail where what belongs to it ends.
	lead, start, end, tail int
	bracketed              bool
	// refers is the name that Code consists of or calls, and result what a declaration gives that name.
	refers   string
	result   *Node
	exported bool
}

// Member returns the item of a Map with that key in any case, or nil.
func (n *Node) Member(key string) *Node {
	for _, item := range slices.Backward(n.Items) {
		if n.Kind == Map && strings.EqualFold(item.Key, key) {
			return item
		}
	}
	return nil
}

// Text returns the string of the first of these members that is a Text, or "".
func (n *Node) Text(keys ...string) string {
	for _, key := range keys {
		if member := n.Member(key); member != nil && member.Kind == Text {
			return member.Value
		}
	}
	return ""
}

func (n *Node) adopt(items ...*Node) {
	for _, item := range items {
		item.Parent = n
	}
	n.Items = append(n.Items, items...)
}

type syntax int

const (
	unknown syntax = iota
	data
	script
	redirects
)

var scriptExtensions = strings.Fields(".js .mjs .cjs .jsx .ts .mts .cts .tsx")

func syntaxOf(file string) syntax {
	switch extension := strings.ToLower(path.Ext(file)); {
	case slices.Contains(codec.DataExtensions, extension), path.Base(file) == ".pages":
		return data
	case slices.Contains(scriptExtensions, extension):
		return script
	case path.Base(file) == "_redirects":
		return redirects
	}
	return unknown
}

// Reads reports whether Parse knows the syntax of a file with this name.
func Reads(file string) bool { return syntaxOf(file) != unknown }

// File is a file that has been read. It never changes.
type File struct {
	Path string
	Root *Node

	syntax syntax
	source string
	// text is source without a byte order mark and with LF line ends. Nodes lie in it.
	text string
	// dropped holds the offset in text of each byte that it lacks.
	dropped []int
	// uses counts how often a script names each identifier.
	uses map[string]int
}

// Parse reads a file for which [Reads] holds. The error is a *codec.SyntaxError.
func Parse(file, source string) (f *File, err error) {
	f = &File{Path: file, syntax: syntaxOf(file), source: source}
	f.text, f.dropped = normalise(source)
	switch f.syntax {
	case script:
		err = f.readScript()
	case redirects:
		f.readRedirects()
	default:
		err = f.readData()
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Check returns a *codec.SyntaxError if a file of a known syntax does not parse.
func Check(file, source string) (err error) {
	switch syntaxOf(file) {
	case script:
		_, err = compile(file, source)
	case data:
		_, err = Parse(file, source)
	case redirects:
		err = checkRedirects(source)
	}
	return err
}

func normalise(source string) (text string, dropped []int) {
	text, hasMark := strings.CutPrefix(source, "\ufeff")
	if hasMark {
		dropped = make([]int, len("\ufeff"))
	}
	lines, at := strings.Split(text, "\r\n"), 0
	for _, line := range lines[:len(lines)-1] {
		at += len(line) + 1
		dropped = append(dropped, at)
	}
	return strings.Join(lines, "\n"), dropped
}

// inSource turns an offset in text into one in source.
func (f *File) inSource(at int) int { return at + sort.SearchInts(f.dropped, at+1) }

// Line returns the line on which a node starts, counting from 1, and its text.
func (f *File) Line(n *Node) (number int, text string) {
	return 1 + strings.Count(f.text[:n.lead], "\n"), f.text[f.lineStart(n.lead):f.lineEnd(n.lead)]
}

// Excerpt returns the lines that a node is on, or the first few of them.
func (f *File) Excerpt(n *Node) string {
	const maxBytes = 400
	lines := f.text[f.lineStart(n.lead):f.lineEnd(n.tail)]
	return strings.ToValidUTF8(lines[:min(len(lines), maxBytes)], "")
}

func (f *File) lineStart(at int) int { return strings.LastIndexByte(f.text[:at], '\n') + 1 }

func (f *File) lineEnd(at int) int {
	line, _, _ := strings.Cut(f.text[at:], "\n")
	return at + len(line)
}
