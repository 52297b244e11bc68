package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/documents"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media/usage"
	"github.com/galley-cms/galley/mcp/shape"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Issues are the details of a fault that is about fields of a form.
type Issues struct {
	Issues []Issue `json:"issues"`
}

// Issue is what is wrong with one field.
type Issue struct {
	// Path is dotted, as in stops.0.place. An entry's fields may go without the "data." before them.
	Path    string `json:"path"`
	Message string `json:"message"`
}

const (
	missing   = "Fill this in."
	misshapen = "This is not in the form that the field takes."
	unfit     = "The field does not take this value."
)

// ofDetails words the faults whose details say all, or returns "".
func ofDetails(f *fault.Error) string {
	switch details := f.Details.(type) {
	case *entries.Holder:
		return details.UserName + " is editing this entry, so nothing was changed."
	case entries.StaleDetails:
		return outdated
	case entries.ClashDetails:
		return "The live entry has changed in " + strings.Join(details.Fields, " and ") + " too. Load the page again, read those fields, and save."
	case usage.Report:
		return "This file is in use, so it was not deleted. Take it out of the places that its page lists first."
	}
	return ""
}

func (c Call) issuesOf(f *fault.Error) (issues []Issue) {
	switch details := f.Details.(type) {
	case Issues:
		return details.Issues
	case entries.Issues:
		for _, issue := range details.Issues {
			path := issue.Path
			if path == "slug" { // a field, and not the entry's own slug
				path = "data.slug"
			}
			issues = append(issues, Issue{path, c.ofField(issue)})
		}
	case entries.Lack:
		return []Issue{{details.Argument, "Fill this in. An entry cannot be published without it."}}
	case shape.Issues:
		for _, issue := range details.Issues {
			issues = append(issues, Issue{issue.Path, c.ofArgument(issue)})
		}
	case documents.Breaches:
		for _, breach := range details.Breaches {
			issues = append(issues, ofBreach(breach)...)
		}
	}
	return issues
}

func (c Call) ofField(issue schema.Issue) string {
	switch {
	case issue.Code == schema.IssueRequired:
		return missing
	case issue.Code == schema.IssueUnknownField:
		return "This is not one of the collection's fields, so it cannot be changed here."
	case issue.Code == schema.IssueReferenceNotFound:
		return "What was chosen here is not there any more. Choose again."
	case issue.Format == "regex":
		return misshapen
	case issue.Format == "url":
		return "This must be an address, such as https://example.org/ or /about/."
	}
	return c.predicate(strings.TrimPrefix(issue.Message, issue.Path+" "))
}

func (c Call) ofArgument(issue schema.Issue) string {
	switch issue.Code {
	case schema.IssueRequired:
		return missing
	case schema.IssueInvalidFormat:
		return misshapen
	case schema.IssueUnknownField:
		return refused
	}
	return c.predicate(strings.TrimPrefix(issue.Message, fmt.Sprintf("Argument %q ", issue.Path)))
}

// predicate makes a sentence of what a message says about its subject, without advice that is for programs.
func (c Call) predicate(text string) string {
	if fact, rest, hasAdvice := strings.Cut(text, ": "); hasAdvice && c.isForPrograms(rest) {
		text = fact
	}
	kept, _ := c.plain("This " + strings.TrimSuffix(text, ".") + ".")
	return cmp.Or(kept, unfit)
}

// keywords word the rules of JSON Schema. The form gives a field's bounds in its hint.
var keywords = map[string]string{
	"required": missing, "dependentRequired": missing, "pattern": misshapen, "format": misshapen,
	"additionalProperties": "This is not one of the collection's fields. Empty it.",
	"enum":                 "Choose one of the values on offer.", "uniqueItems": "No two of these may be the same.",
	"minLength": "This is too short.", "maxLength": "This is too long.",
	"minItems": "There are too few of these.", "maxItems": "There are too many of these.",
	"minimum": "This is too small.", "exclusiveMinimum": "This is too small.",
	"maximum": "This is too large.", "exclusiveMaximum": "This is too large.",
}

func ofBreach(b documents.Breach) (issues []Issue) {
	path, message := strings.Join(slices.Concat([]string{"data"}, b.Path), "."), cmp.Or(keywords[b.Keyword], unfit)
	for _, member := range b.Members {
		issues = append(issues, Issue{path + "." + member, message})
	}
	if issues == nil {
		return []Issue{{path, message}}
	}
	return issues
}

// subjectOf returns the argument that a message starts with or quotes, or "", and the message without its name.
func (c Call) subjectOf(message string) (path, rest string) {
	first, after, _ := strings.Cut(message, " ")
	name, isLabel := strings.CutSuffix(first, ":")
	top, _, _ := strings.Cut(name, ".")
	path = find(c.Arguments, func(key string, _ any) bool { return key == name })
	if _, isArgument := c.Arguments.Get(top); isArgument {
		path = name
	}
	switch {
	case path != "" && isLabel && after != "":
		letters := []rune(after)
		return path, strings.ToUpper(string(letters[0])) + string(letters[1:])
	case path != "":
		return path, "This " + after
	}
	return find(c.Arguments, func(_ string, v any) bool {
		text, _ := v.(string)
		return text != "" && strings.Contains(message, strconv.Quote(text))
	}), message
}

// find returns the path of the first member, at any depth of objects, that matches.
func find(object value.Object, matches func(key string, v any) bool) string {
	for _, m := range object {
		if matches(m.Key, m.Value) {
			return m.Key
		}
		inner, _ := m.Value.(value.Object)
		if path := find(inner, matches); path != "" {
			return m.Key + "." + path
		}
	}
	return ""
}
