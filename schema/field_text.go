package schema

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/schema/value"
)

func (c *validator) text(path string, rules Validation, v any) {
	s, ok := expect[string](c, path, v, "a string")
	if !ok {
		return
	}
	checkBounds(c, path, length, float64(utf8.RuneCountInString(s)), rules.MinLength, rules.MaxLength)
	if rules.Pattern == "" {
		return
	}
	// Field.Check reports a pattern that does not compile. Here it matches nothing.
	if matched, _ := regexp.MatchString(rules.Pattern, s); !matched {
		c.report(path, IssueInvalidFormat, "must match the pattern %s", rules.Pattern).Format = "regex"
	}
}

func (c *validator) url(path string, rules Validation, v any) {
	c.text(path, rules, v)
	if s, _ := v.(string); s != "" && !IsLink(s) {
		c.report(path, IssueInvalidFormat, "must be an http, https, mailto or tel URL, or start with one / or #").Format = "url"
	}
}

// IsLink reports whether s is an address that is safe to link to.
func IsLink(s string) bool {
	u, err := url.Parse(s)
	if err != nil || s == "" {
		return false
	}
	switch u.Scheme {
	case "http", "https":
		return u.Host != ""
	case "mailto", "tel":
		return u.Opaque != ""
	default:
		// Browsers take both //host and /\host for another site.
		leavesSite := strings.HasPrefix(s, "//") || strings.HasPrefix(s, `/\`)
		return (s[0] == '/' || s[0] == '#') && !leavesSite
	}
}

func (c *validator) portableText(path string, v any) {
	if _, markdown := v.(string); markdown {
		return
	}
	blocks, _ := expect[[]any](c, path, v, "Markdown text or an array of Portable Text blocks")
	for i, item := range blocks {
		block, ok := expect[value.Object](c, itemPath(path, i), item, "a Portable Text block")
		if ok && block.String("_type") == "" {
			c.reportRequired(keyPath(itemPath(path, i), "_type"))
		}
	}
}

func (c *validator) choice(path string, rules Validation, v any) {
	s, ok := expect[string](c, path, v, "a string")
	if ok && len(rules.Options) > 0 && !slices.Contains(rules.Options, s) {
		c.report(path, IssueInvalidValue, "must be one of [%s], not %q", Join(rules.Options, ", "), s)
	}
}

func (c *validator) choices(path string, rules Validation, v, old any) {
	items, ok := expect[[]any](c, path, v, "an array of strings")
	if !ok {
		return
	}
	checkBounds(c, path, itemCount, len(items), rules.MinItems, rules.MaxItems)
	existing := existingItems(old)
	for i, item := range items {
		if _, kept := existing(item); !kept {
			c.choice(itemPath(path, i), rules, item)
		}
	}
}
