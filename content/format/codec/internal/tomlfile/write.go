package tomlfile

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

var (
	bareKey   = regexp.MustCompile(`^[\w-]+$`)
	timeOfDay = regexp.MustCompile(`^` + clock + `$`)
	afterDay  = regexp.MustCompile(`^(?:[Tt ]` + clock + `(?:[Zz]|[-+](?:[01]\d|2[0-3]):[0-5]\d)?)?$`)
)

const clock = `(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?`

// CheckScalar says why TOML cannot hold v, if it cannot.
func CheckScalar(v any) error {
	if v == nil {
		return errors.New("TOML has no null; remove the key instead")
	}
	if n, ok := v.(value.Number); ok && !strings.ContainsAny(string(n), ".eE") {
		if _, err := strconv.ParseInt(string(n), 10, 64); err != nil {
			return errors.New("TOML has no integers beyond 64 bits; send it as a string")
		}
	}
	return nil
}

func spellPath(path []string) string {
	parts := make([]string, len(path))
	for i, key := range path {
		parts[i] = key
		if !bareKey.MatchString(key) {
			parts[i] = tree.Quote(key)
		}
	}
	return strings.Join(parts, ".")
}

func spellKey(key string) string { return spellPath([]string{key}) }

func join(prefix, key string) string {
	if prefix == "" {
		return spellKey(key)
	}
	return prefix + "." + spellKey(key)
}

// inline writes v as it goes after "=". like is the text of the value that it
// replaces or joins, or ""; date says that the field holds dates.
func inline(v any, like string, date bool) string {
	var entries []string
	switch v := v.(type) {
	case string:
		return spellString(v, like, date)
	case []any:
		for _, item := range v {
			entries = append(entries, inline(item, "", date))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	case value.Object:
		if len(v) == 0 {
			return "{}"
		}
		for _, m := range v {
			entries = append(entries, spellKey(m.Key)+" = "+inline(m.Value, "", false))
		}
		return "{ " + strings.Join(entries, ", ") + " }"
	default:
		return tree.Spell(v)
	}
}

func spellString(s, like string, date bool) string {
	wasQuoted := strings.HasPrefix(like, `"`) || strings.HasPrefix(like, "'")
	wasTime := tree.StartsWithDate(like) || timeOfDay.MatchString(like)
	if !wasQuoted && (date || wasTime) && isDateOrTime(s) {
		return s
	}
	lineBreak := "" // after the opening quotes it is not part of the value
	if strings.Contains(s, "\n") && !isTripled(like) || isTripled(like) && (like[3] == '\n' || strings.HasPrefix(s, "\n")) {
		lineBreak = "\n"
	}
	escapedLines := strings.HasPrefix(like, `"`) && strings.Contains(like, `\n`)
	tripled := isTripled(like) || lineBreak != "" && !escapedLines
	// A line of +++ or --- would close the front matter.
	if lines := lineBreak + s; strings.Contains(lines, "\n+++") || strings.Contains(lines, "\n---") {
		return tree.Quote(s)
	}
	literal := strings.HasPrefix(like, "'") && tree.PrintableBut(s, "\n\t")
	switch {
	case literal && tripled && !strings.Contains(s+"'", "''"):
		return "'''" + lineBreak + s + "'''"
	case literal && !tripled && !strings.Contains(s, "'"):
		return "'" + s + "'"
	case tripled:
		return `"""` + lineBreak + escapeLines(s) + `"""`
	default:
		return tree.Quote(s)
	}
}

func isTripled(raw string) bool {
	return strings.HasPrefix(raw, `"""`) || strings.HasPrefix(raw, "'''")
}

// escapeLines escapes s for triple quotes, in which a lone quote needs no escape.
func escapeLines(s string) string {
	quote := `"`
	if strings.Contains(s+`"`, `""`) {
		quote = `\"`
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		pieces := strings.Split(line, `"`)
		for j, piece := range pieces {
			pieces[j] = tree.Escape(piece)
		}
		lines[i] = strings.Join(pieces, quote)
	}
	return strings.Join(lines, "\n")
}

func isDateOrTime(s string) bool {
	return tree.StartsWithDate(s) && afterDay.MatchString(s[len("2006-01-02"):]) || timeOfDay.MatchString(s)
}

// needsHeader reports whether v is best written under [headers].
func needsHeader(v any) bool {
	object, _ := v.(value.Object)
	return len(object) > 0 || isTableArray(v)
}

func isTableArray(v any) bool {
	list, _ := v.([]any)
	return len(list) > 0 && !slices.ContainsFunc(list, func(item any) bool { return !tree.SameKind(item, value.Object{}) })
}

// writeTables writes an object or a list of objects under headers, each after a blank line.
func writeTables(out *strings.Builder, path string, v any) {
	list, isList := v.([]any)
	if !isList {
		writeTable(out, "["+path+"]", path, v)
	}
	for _, item := range list {
		writeTable(out, "[["+path+"]]", path, item)
	}
}

func writeTable(out *strings.Builder, header, path string, v any) {
	object, _ := v.(value.Object)
	out.WriteString("\n" + header + "\n")
	for _, m := range object {
		if !needsHeader(m.Value) {
			out.WriteString(spellKey(m.Key) + " = " + inline(m.Value, "", false) + "\n")
		}
	}
	for _, m := range object {
		if needsHeader(m.Value) {
			writeTables(out, join(path, m.Key), m.Value)
		}
	}
}
