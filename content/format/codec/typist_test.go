package codec_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// typist writes values in the many layouts that people use, without the codec's help.
type typist struct {
	t      *rapid.T
	syntax codec.Syntax
}

var words = regexp.MustCompile(`^(?:[a-dpq]|id|one two|marked)$`)

func (w typist) pick(options ...string) string { return rapid.SampledFrom(options).Draw(w.t, "layout") }

func (w typist) comment() string {
	if w.syntax == codec.JSON {
		return ""
	}
	return w.pick("", "", " # a, [b]: 'c")
}

func (w typist) margin(indent string) string { return w.pick("", "", "\n", indent+"# above\n") }

func (w typist) text(s string) string {
	if !words.MatchString(s) {
		return strings.NewReplacer("\u0085", `\u0085`, "\u2028", `\u2028`, "\uFEFF", `\uFEFF`).Replace(show(s))
	}
	quotes := map[codec.Syntax][]string{codec.YAML: {"", "'", `"`}, codec.TOML: {"'", `"`}, codec.JSON: {`"`}}
	quote := w.pick(quotes[w.syntax]...)
	return quote + s + quote
}

func (w typist) key(s string) string {
	if w.syntax == codec.TOML && len(s) == 1 && words.MatchString(s) {
		return s
	}
	return w.text(s)
}

// flow writes v in brackets, on one line or, if indent is not "", maybe on several.
func (w typist) flow(v any, indent string) string {
	var entries []string
	brackets := "[]"
	switch v := v.(type) {
	case string:
		return w.text(v)
	case []any:
		for _, item := range v {
			entries = append(entries, w.flow(item, indent))
		}
	case value.Object:
		separator := ": "
		if brackets = "{}"; w.syntax == codec.TOML {
			separator, indent = " = ", ""
		}
		for _, m := range v {
			entries = append(entries, w.key(m.Key)+separator+w.flow(m.Value, indent))
		}
	default:
		return show(v)
	}
	if indent == "" || w.pick("line", "lines") == "line" {
		pad := w.pick("", " ")
		return brackets[:1] + pad + strings.Join(entries, w.pick(", ", ",", " , ")) + pad + brackets[1:]
	}
	text := brackets[:1] + w.comment()
	for i, entry := range entries {
		text += "\n" + indent + entry
		if i < len(entries)-1 || w.syntax != codec.JSON && w.pick("", ",") == "," {
			text += ","
		}
		text += w.comment()
	}
	return text + "\n" + indent + brackets[1:]
}

// yaml writes what follows a colon or dash at the given indent.
func (w typist) yaml(v any, indent string, afterDash bool) string {
	inner := indent + w.pick("  ", "    ")
	var entries []string
	switch v := v.(type) {
	case nil:
		return w.pick("", " ~", " null") + w.comment() + "\n"
	case string:
		switch v {
		case "one\ntwo\n":
			return " |" + w.comment() + "\n" + inner + "one\n" + inner + "two\n"
		case "one two":
			return w.pick(" ", " >-\n"+inner, "\n"+inner) + "one\n" + inner + "two\n"
		}
	case []any:
		if !afterDash {
			inner = w.pick(inner, indent)
		}
		for _, item := range v {
			entries = append(entries, "-"+w.yaml(item, inner, true))
		}
	case value.Object:
		for _, m := range v {
			entries = append(entries, w.key(m.Key)+":"+w.yaml(m.Value, inner, false))
		}
	}
	if entries == nil || w.pick("block", "block", "flow") == "flow" {
		return w.pick(" ", "  ", " &anchor ") + w.flow(v, indent+" ") + w.comment() + "\n"
	}
	text := w.pick("", " &anchor") + w.comment() + "\n"
	if afterDash && w.pick("compact", "below") == "compact" {
		text, entries = inner[len(indent)+1:]+entries[0], entries[1:]
	}
	for _, entry := range entries {
		text += w.margin(inner) + inner + entry
	}
	return text
}

// toml writes a member of the table at path as lines of that table, or as sections.
func (w typist) toml(path, prefix string, m value.Member) (lines, sections string) {
	key := prefix + w.key(m.Key)
	members, _ := m.Value.(value.Object)
	list, _ := m.Value.([]any)
	body := func(path, prefix string, v any) (lines, sections string) {
		for _, m := range v.(value.Object) {
			l, s := w.toml(path, prefix, m)
			lines, sections = lines+l, sections+s
		}
		return lines, sections
	}
	switch form := w.pick("header", "header", "dotted", "inline"); {
	case form == "dotted" && len(members) > 0:
		return body(path, key+".", members)
	case form == "header" && members != nil && prefix == "":
		lines, sections = body(path+key+".", "", members)
		if lines == "" && sections != "" {
			return "", sections
		}
		return "", fmt.Sprintf("%s[%s]%s\n%s%s", w.margin(""), path+key, w.comment(), lines, sections)
	case form == "header" && len(list) > 0 && prefix == "" && !slices.ContainsFunc(list, func(v any) bool { return value.Kind(v) != "object" }):
		for _, item := range list {
			l, s := body(path+key+".", "", item)
			sections += fmt.Sprintf("%s[[%s]]%s\n%s%s", w.margin(""), path+key, w.comment(), l, s)
		}
		return "", sections
	default:
		return w.margin("") + w.pick("", "  ") + key + w.pick(" = ", "=") + w.flow(m.Value, "  ") + w.comment() + "\n", ""
	}
}

// file returns a text that holds fields, and the parts of it that each key takes.
func (w typist) file(fields value.Object) (text string, parts map[string][]string) {
	parts = map[string][]string{}
	var below string
	for i, m := range fields {
		var lines, sections string
		switch w.syntax {
		case codec.YAML:
			lines = w.margin("") + w.key(m.Key) + ":" + w.yaml(m.Value, "", false)
		case codec.TOML:
			lines, sections = w.toml("", "", m)
		case codec.JSON:
			if lines = w.key(m.Key) + ": " + w.flow(m.Value, "    "); i > 0 {
				text += ",\n  "
			}
		}
		text, below, parts[m.Key] = text+lines, below+sections, []string{strings.Trim(lines, "\n"), strings.Trim(sections, "\n")}
	}
	if w.syntax == codec.JSON {
		text = "{\n  " + text + "\n}\n"
	}
	return text + below, parts
}
