package literal

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

func (f *File) readData() error {
	name := f.Path
	if path.Base(name) == ".pages" {
		name += ".yaml"
	}
	root, err := codec.Place(name, f.text)
	if err != nil {
		return err
	}
	f.Root = f.dataNode(codec.Placed{Lead: root.Start, Node: root.Node})
	return nil
}

func (f *File) dataNode(e codec.Placed) *Node {
	source := f.text[e.Start:e.End]
	n := &Node{Key: e.Key, Kind: Scalar, Value: source, lead: e.Lead, start: e.Start, end: e.End}
	n.bracketed = strings.HasPrefix(source, "[") || strings.HasPrefix(source, "{")
	switch held := e.Value.(type) {
	case string:
		n.Kind, n.Value = Text, held
	case []any:
		n.Kind = List
	case value.Object:
		n.Kind = Map
	}
	for _, entry := range e.Entries {
		item := f.dataNode(entry)
		n.adopt(item)
		n.end = max(n.end, item.end) // a TOML table has no end of its own
	}
	n.tail = n.end
	if e.Tag != "" || e.Inherits || strings.HasPrefix(source, "*") {
		n.Kind, n.Value = Code, strings.TrimSpace(fmt.Sprintf("%s %s %v", e.Tag, source, e.Value))
		n.Items = nil
	}
	return n
}

// rule matches a line of a _redirects file: the old address, any conditions on its query, and the new one.
var rule = regexp.MustCompile(`(?m)^[ \t]*([^\s#]\S*)(?:[ \t]+\w+=\S+)*[ \t]+(\S+).*$`)

// The keys of each item that a _redirects file is read as.
const (
	From = "from"
	To   = "to"
)

func (f *File) readRedirects() {
	f.Root = &Node{Kind: List, end: len(f.text)}
	member := func(key string, start, end int) *Node {
		return &Node{Kind: Text, Key: key, Value: f.text[start:end], lead: start, start: start, end: end, tail: end}
	}
	for _, at := range rule.FindAllStringSubmatchIndex(f.text, -1) {
		item := &Node{Kind: Map, lead: at[2], start: at[2], end: at[1], tail: at[1]}
		item.adopt(member(From, at[2], at[3]), member(To, at[4], at[5]))
		f.Root.adopt(item)
	}
}

func checkRedirects(source string) error {
	text, _ := normalise(source)
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") && !rule.MatchString(line) {
			return &codec.SyntaxError{Line: i + 1, Reason: "a redirect needs an old address and a new one"}
		}
	}
	return nil
}
