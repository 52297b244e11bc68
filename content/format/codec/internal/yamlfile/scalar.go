package yamlfile

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// manner is what decides how a new value is written.
type manner struct {
	like   *tree.Node // the value it replaces or joins, or nil
	date   bool       // the field holds dates
	inFlow bool       // between brackets
}

func (m manner) style() tree.Style {
	if m.like == nil {
		return tree.Bare
	}
	return m.like.Style
}

// inner is the manner of an entry of container, which has the manner m.
func (m manner) inner(container any, like *tree.Node) manner {
	_, isList := container.([]any)
	return manner{like: like, date: m.date && isList, inFlow: m.inFlow}
}

// inline writes v on one line.
func inline(v any, m manner) string {
	var entries []string
	switch v := v.(type) {
	case string:
		return inlineString(v, m)
	case value.Number:
		return spellNumber(v)
	case []any:
		for _, item := range v {
			entries = append(entries, inline(item, manner{date: m.date, inFlow: true}))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	case value.Object:
		for _, member := range v {
			entries = append(entries, inlineMember(member.Key, member.Value, manner{inFlow: true}))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	default:
		return tree.Spell(v)
	}
}

func inlineMember(key string, v any, m manner) string {
	return inlineString(key, manner{inFlow: true}) + ": " + inline(v, m)
}

func inlineString(s string, m manner) string {
	switch style := m.style(); {
	case style == tree.SingleQuoted && tree.PrintableBut(s, ""):
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	case style == tree.DoubleQuoted:
		return tree.Quote(s)
	case (m.date || m.like != nil && isDate(m.like.Value)) && isDate(s), canBeBare(s, m.inFlow):
		return s
	default:
		return tree.Quote(s)
	}
}

func canBeBare(s string, inFlow bool) bool {
	if isRetyped(s) || !tree.PrintableBut(s, "") || strings.TrimSpace(s) != s {
		return false
	}
	if strings.ContainsAny(s[:1], "?:,[]{}#&*!|>'\"%@`") || inFlow && strings.ContainsAny(s, ",[]{}?") {
		return false
	}
	for _, marker := range []string{"- ", "--- ", "... "} {
		if strings.HasPrefix(s+" ", marker) {
			return false
		}
	}
	return !strings.Contains(s, ": ") && !strings.Contains(s, " #") && !strings.HasSuffix(s, ":")
}

// suitsBlock reports whether s is to be written as a | or > block. One that
// begins or ends with blank space never is: its value would hang on its neighbours.
func suitsBlock(s string, m manner) bool {
	switch m.style() {
	case tree.Literal, tree.Folded:
	case tree.DoubleQuoted:
		if old, _ := m.like.Value.(string); strings.Contains(old, "\n") {
			return false
		}
		fallthrough
	default:
		if !strings.Contains(s, "\n") {
			return false
		}
	}
	text := strings.TrimSuffix(s, "\n")
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.TrimSpace(lastLine) != "" && !isSpace(s[0]) && tree.PrintableBut(s, "\n\t")
}

// blockScalar returns the header of s as a block, and its lines, each after a newline.
func blockScalar(s string, style tree.Style, indent string) (header, content string) {
	text, endsLine := strings.CutSuffix(s, "\n")
	folded := style == tree.Folded && !strings.Contains(text, "\n ") && !strings.Contains(text, "\n\t")
	header = "|"
	if folded {
		header = ">"
	}
	if !endsLine {
		header += "-"
	}
	var out strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" && folded && out.Len() > 0 {
			out.WriteByte('\n') // a single break would read as a space
		}
		out.WriteByte('\n')
		if line != "" {
			out.WriteString(indent + line)
		}
	}
	return header, out.String()
}
