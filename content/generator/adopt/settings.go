package adopt

import (
	"regexp"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// settings is part of a generator's configuration. Keys are looked up without
// regard to case, as Hugo does, and a value of the wrong kind counts as unset.
type settings value.Object

// settings reads a TOML, YAML or JSON file. It is empty if file is "" or does not parse.
func (s *site) settings(file string) settings {
	if file == "" {
		return nil
	}
	document, err := s.read(file)
	if err != nil {
		s.skipped = append(s.skipped, unreadable(file, err))
		return nil
	}
	return settings(document.Fields)
}

func (c settings) get(key string) any {
	for _, m := range c {
		if strings.EqualFold(m.Key, key) {
			return m.Value
		}
	}
	return nil
}

func (c settings) text(key string) string {
	text, _ := c.get(key).(string)
	return text
}

func (c settings) table(key string) settings {
	object, _ := c.get(key).(value.Object)
	return settings(object)
}

func (c settings) tables(key string) []settings {
	var tables []settings
	items, _ := c.get(key).([]any)
	for _, item := range items {
		object, _ := item.(value.Object)
		tables = append(tables, settings(object))
	}
	return tables
}

// names returns a lone string, the strings of a list, or the keys of a table.
func (c settings) names(key string) []string {
	var names []string
	switch v := c.get(key).(type) {
	case string:
		names = append(names, v)
	case []any:
		for _, item := range v {
			if name, ok := item.(string); ok {
				names = append(names, name)
			}
		}
	case value.Object:
		for _, m := range v {
			names = append(names, m.Key)
		}
	}
	return names
}

// script is a configuration written in JavaScript. It is never run: only
// options that are set to a string literal are seen.
type script string

var lineComment = regexp.MustCompile(`(?m)^\s*//.*$`)

func (s *site) script(file string) script {
	return script(lineComment.ReplaceAllString(s.text(file), ""))
}

// text returns the content of a file, which is empty if file is "" or cannot be read.
func (s *site) text(file string) string {
	if file == "" {
		return ""
	}
	source, err := s.readFile(file)
	if err != nil {
		s.skipped = append(s.skipped, unreadable(file, err))
	}
	return string(source)
}

// options returns each literal that follows `name:` or `name(`. Name is a regular expression.
func (c script) options(name string) []string {
	var literals []string
	for _, match := range regexp.MustCompile(`\b(?:`+name+`)["']?\s*[:(]\s*["']([^"'\n]*)["']`).FindAllStringSubmatch(string(c), -1) {
		literals = append(literals, match[1])
	}
	return literals
}

func (c script) option(name string) string {
	if literals := c.options(name); len(literals) > 0 {
		return literals[0]
	}
	return ""
}

var scriptExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts"}
