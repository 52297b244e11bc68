package entries

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// maxConditions bounds what one list may ask of each entry.
const maxConditions = 100

// filter is the conditions that an entry must all pass. They see only what the caller may read.
type filter []condition

type condition struct {
	passes func(*snapshot.Entry) bool
	// spans, if set, finds in facet the entries that pass, unless it gives up.
	spans func(holdings) ([]span, bool)
	facet facet
	// negated is set if the spans hold the entries that fail.
	negated bool
}

func (f filter) passes(e *snapshot.Entry) bool {
	return !slices.ContainsFunc(f, func(c condition) bool { return !c.passes(e) })
}

func (p presenter) filter(l listing, where value.Object, term string) (f filter, err error) {
	c := p.Collection(l.collection)
	size := 0
	for _, m := range where {
		conditions, isObject := m.Value.(value.Object)
		if _, isList := m.Value.([]any); isList {
			conditions = value.Object{{Key: "in", Value: m.Value}}
		} else if !isObject {
			conditions = value.Object{{Key: "eq", Value: m.Value}}
		}
		for _, asked := range conditions {
			size += max(1, len(value.AsList(asked.Value)))
			if size > maxConditions {
				return nil, fault.New(fault.Validation, "where may hold %d values in all. Split the query.", maxConditions)
			}
			next, err := p.condition(l, m.Key, asked.Key, p.comparable(c, m.Key, asked.Value, ""))
			if err != nil {
				return nil, err
			}
			f = append(f, next)
		}
	}
	if term == "" {
		return f, nil
	}
	hasTerm, err := p.termCondition(l, term)
	return append(f, hasTerm), err
}

func (p presenter) condition(l listing, key, name string, operand any) (condition, error) {
	c := p.Collection(l.collection)
	test, err := operator(name, operand)
	passes := func(v any, locale string) bool { return test(p.comparable(c, key, v, locale)) }
	found := condition{passes: func(e *snapshot.Entry) bool { return passes(l.valueOf(c, e, key), e.Locale) }, facet: facet{l, key, itsValue}}
	if key == "status" && p.AwaitsMerge() {
		return condition{passes: func(e *snapshot.Entry) bool { return test(string(p.StatusOf(e))) }}, err
	}
	sought := []any{operand}
	if name == "in" {
		sought = value.AsList(operand)
	}
	isItem := func(v any) bool { _, isList := v.([]any); return v != nil && !isList }
	f := c.Field(strings.TrimPrefix(key, dataPrefix))
	isNaming := f != nil && slices.Contains(namingTypes, f.Type)
	if name == "exists" {
		found.facet.aspect = itsPresence
	}
	switch isBody := f != nil && f.Slug == c.Body; {
	case isNaming && (name == "ne" || name == "exists"), isBody && name != "exists", slices.ContainsFunc(sought, func(v any) bool { return !isItem(v) }):
		// These are not decided by the items that an entry has.
	case name == "contains", isNaming:
		found.spans = func(h holdings) ([]span, bool) { return h.passing(passes) }
	default:
		found.negated = name == "ne"
		found.spans = func(h holdings) (spans []span, done bool) {
			for _, v := range sought {
				spans = append(spans, h.within(func(item any) int { return sideOf(name, item, v) }))
			}
			return spans, true
		}
	}
	return found, err
}

// sideOf tells whether an item sorts before, among or after those that pass an
// equality or an ordering.
func sideOf(name string, item, operand any) int {
	order, taken := schema.Compare(item, operand), orderings[name]
	switch {
	case taken == nil || value.Kind(item) != value.Kind(operand):
		return order
	case slices.Contains(taken, order):
		return 0
	case taken[0] < 0:
		return +1
	}
	return -1
}

// namingTypes hold names of other things, which have several spellings.
var namingTypes = []schema.FieldType{schema.TypeReference, schema.TypeImage, schema.TypeFile}

// comparable turns references and media, however they are named, into ids.
func (p presenter) comparable(c *schema.Collection, key string, v any, locale string) any {
	switch f := c.Field(strings.TrimPrefix(key, dataPrefix)); {
	case f == nil:
	case f.Type == schema.TypeReference:
		return p.presented(f, v, locale)
	case f.Type == schema.TypeImage || f.Type == schema.TypeFile:
		if list, isList := v.([]any); isList {
			ids := make([]any, len(list))
			for i, item := range list {
				ids[i] = p.comparable(c, key, item, locale)
			}
			return ids
		}
		if file := media.Find(p.Snapshot, MediaAddress(v)); file != nil {
			return file.ID
		}
	}
	return v
}

// orderings say which results of schema.Compare each operator takes.
var orderings = map[string][]int{"lt": {-1}, "lte": {-1, 0}, "gt": {+1}, "gte": {0, +1}}

func exists(v any) bool { return v != "" && len(value.AsList(v)) > 0 }

// operator returns a test of a value. A list passes if any of its items does.
func operator(name string, operand any) (func(any) bool, error) {
	anyItem := func(test func(item any) bool) func(any) bool {
		return func(v any) bool { return slices.ContainsFunc(value.AsList(v), test) }
	}
	equals := func(v, wanted any) bool {
		same := func(item any) bool { return schema.Compare(item, wanted) == 0 }
		return same(v) || slices.ContainsFunc(value.AsList(v), same)
	}
	list, isList := operand.([]any)
	text, isText := operand.(string)
	flag, isFlag := operand.(bool)
	switch {
	case name == "eq", name == "ne":
		return func(v any) bool { return equals(v, operand) == (name == "eq") }, nil
	case name == "in" && isList:
		return func(v any) bool { return slices.ContainsFunc(list, func(wanted any) bool { return equals(v, wanted) }) }, nil
	case name == "exists" && isFlag:
		return func(v any) bool { return exists(v) == flag }, nil
	case name == "contains" && isText:
		text = strings.ToLower(text)
		return anyItem(func(item any) bool { return strings.Contains(strings.ToLower(nameOf(item)), text) }), nil
	case orderings[name] != nil && (isText || value.Kind(operand) == value.Kind(value.Int(0))):
		return anyItem(func(item any) bool {
			return value.Kind(item) == value.Kind(operand) && slices.Contains(orderings[name], schema.Compare(item, operand))
		}), nil
	}
	return nil, fault.New(fault.Validation, "where cannot take %.40q with %s. Use eq or ne with any value, lt, lte, gt or gte with a number, date or text, "+
		"in with a list, contains with text, or exists with true or false.", name, value.Kind(operand))
}

// termCondition picks the entries that have a term, one of its translations or a
// term below it. Without a taxonomy's name the term may be of any.
func (p presenter) termCondition(l listing, term string) (condition, error) {
	name, slug, isQualified := strings.Cut(term, ":")
	if !isQualified {
		slug = term
	}
	var each []condition
	taxonomies := vocabulary.Of(p.Snapshot)
	for _, t := range taxonomies.All {
		terms, key := t.Terms(p.Snapshot), t.KeyIn(p.Collection(l.collection))
		wanted := terms.Resolve(slug, p.Config.Locales.Default)
		if wanted == nil || (isQualified && name != t.Name) {
			continue
		}
		known := map[[2]string]bool{}
		isWithin := func(item any, locale string) bool {
			use := [2]string{nameOf(item), locale}
			if _, seen := known[use]; !seen {
				known[use] = terms.IsWithin(terms.Resolve(use[0], locale), wanted.Group)
			}
			return known[use]
		}
		each = append(each, condition{
			passes: func(e *snapshot.Entry) bool {
				listed, _ := p.Generator.Terms(l.textOf(e).Fields, key)
				return key != "" && slices.ContainsFunc(value.AsList(listed), func(item any) bool { return isWithin(item, e.Locale) })
			},
			spans: func(h holdings) ([]span, bool) { return h.passing(isWithin) },
			facet: facet{l, key, itsTerms},
		})
	}
	switch len(each) {
	case 0:
		return condition{}, fault.New(fault.Validation, "No term %.200q. Write taxonomy:slug; the site's taxonomies are %s. Filter an ordinary field with `where`.", term, taxonomies.Names())
	case 1:
		return each[0], nil
	}
	return condition{passes: func(e *snapshot.Entry) bool {
		return slices.ContainsFunc(each, func(c condition) bool { return c.passes(e) })
	}}, nil
}
