package documents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema/constraint"
	"github.com/galley-cms/galley/schema/value"
)

// maxReported bounds the breaches that one fault lists.
const maxReported = 50

// breaches lists what is wrong with a document, the key aside. Those that
// concern only unreadable fields are left out, and make hidden true.
func (c *collection) breaches(fields value.Object, readable access.Fields) (shown []constraint.Breach, hidden bool) {
	for _, b := range c.rules.Check(fields.Without(c.key)) {
		switch {
		case len(b.Path) > 0 && !readable.Has(b.Path[0]):
			hidden = true
		case len(b.Path) > 0:
			shown = append(shown, b)
		case len(b.Members) == 0: // a rule about the whole document, whose message may quote any of it
			b.Message = "the document fails the rule " + b.Keyword
			shown = append(shown, b)
		default:
			for _, member := range slices.Sorted(slices.Values(b.Members)) {
				if member == c.key {
					continue
				}
				hidden = hidden || !readable.Has(member)
				if readable.Has(member) {
					shown = append(shown, constraint.Breach{Keyword: b.Keyword, Members: []string{member}, Message: fmt.Sprintf("%s: %.100q", b.Keyword, member)})
				}
			}
		}
	}
	return shown, hidden
}

func (c *collection) validate(fields value.Object, readable access.Fields) error {
	shown, hidden := c.breaches(fields, readable)
	var pairs, reasons []string
	var details Breaches
	for _, b := range shown[:min(len(shown), maxReported)] {
		details.Breaches = append(details.Breaches, Breach{b.Path, b.Keyword, b.Members})
		pairs, reasons = append(pairs, b.Pointer()+" "+b.Keyword), append(reasons, fmt.Sprintf("%.200s; ", b.Message))
	}
	if hidden {
		pairs = append(pairs, "hidden fields")
	}
	if len(pairs) == 0 {
		return nil
	}
	return fault.New(fault.InvalidDocument, "%s. Nothing was written (%sget_collection gives the schema).", strings.Join(pairs, "; "), strings.Join(reasons, "")).
		With(details)
}

// Breaches are the details of a fault about a document that fails its schema.
type Breaches struct {
	Breaches []Breach `json:"breaches"`
}

// Breach is one rule that a value fails.
type Breach struct {
	Path    []string `json:"path"`
	Keyword string   `json:"keyword"`
	// Members are those that are missing or not allowed, if that is the breach.
	Members []string `json:"members,omitzero"`
}
