package documents

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// Condition compares a top-level field with a scalar.
type Condition struct {
	Field    string    `json:"field"`
	Operator string    `json:"operator" enum:"==,!=,<,<=,>,>="`
	Value    value.Any `json:"value"`
}

// ListInput picks a page of documents.
type ListInput struct {
	In        `json:",embed"`
	Where     []Condition `json:"where,omitzero" max:"30"`
	Limit     int         `json:"limit,omitzero" min:"1" max:"200"`
	PageToken string      `json:"pageToken,omitzero"`
}

// Listing is a page of documents, in the order of their ids.
type Listing struct {
	Documents []Document `json:"documents"`
	Next      string     `json:"next,omitzero"`
	// Unreadable comes with the first page.
	Unreadable []*snapshot.Problem `json:"unreadable,omitzero" doc:"Files that do not parse, and so are not listed."`
}

// place is where a page ended, and in which query.
type place struct {
	After string `json:"after"`
	Query string `json:"query"`
}

// test is a Condition, ready to run.
type test struct {
	field string
	with  cell
	// passes is by the order of a cell to with: below, equal, above.
	passes [3]bool
}

var operators = map[string][3]bool{
	"==": {false, true, false}, "!=": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false},
	">": {false, false, true}, ">=": {false, true, true},
}

func (c *collection) tests(where []Condition, readable access.Fields) (tests []test, _ error) {
	for _, condition := range where {
		t := test{condition.Field, cellOf(condition.Value.Value), operators[condition.Operator]}
		switch {
		case t.field != c.key && !readable.Has(t.field):
			return nil, fault.New(fault.UnreadableField, "%.100s. Filter only on fields that you may read.", t.field)
		case t.field == "" || t.with.kind == incomparable:
			return nil, fault.New(fault.InvalidQuery, "a condition needs a field, and a value that is a string, number, boolean or null.")
		case t.with.kind == null && condition.Operator != "==":
			t.passes = [3]bool{}
		}
		tests = append(tests, t)
	}
	return tests, nil
}

// matching returns the places of the rows that pass all tests, in buffer's memory.
func (p *page) matching(tests []test, key string, buffer []int) []int {
	places := buffer[:0]
	for i := range p.rows {
		places = append(places, i)
	}
	for _, t := range tests {
		cells, kept := p.column(t.field, key), places[:0]
		if cells == nil {
			return kept
		}
		for _, i := range places {
			if c := &cells[i]; c.kind == t.with.kind && t.passes[c.compare(&t.with)+1] {
				kept = append(kept, i)
			}
		}
		places = kept
		if len(places) == 0 {
			break
		}
	}
	return places
}

// List returns the documents for which all conditions hold.
func List(v *core.View, in ListInput) (listing Listing, _ error) {
	c, err := in.find(v)
	if err != nil {
		return listing, err
	}
	readable := v.Caller.Fields(access.DocumentsRead, c.name)
	tests, err := c.tests(in.Where, readable)
	if err != nil {
		return listing, err
	}
	at, err := in.start()
	if err != nil {
		return listing, err
	}
	documents := tableOf(v.Snapshot, c.folder(v.Snapshot))
	if in.PageToken == "" {
		listing.Unreadable = documents.problems(v)
	}
	var places []int
	var size core.PageSize
	for _, p := range documents[documents.pageOf(at.After):] {
		places = p.matching(tests, c.key, places)
		for _, i := range places {
			r := p.rows[i]
			if r.id <= at.After || r.problem != nil {
				continue
			}
			if len(listing.Documents) == cmp.Or(in.Limit, 50) || size.IsFull() {
				listing.Next, err = core.EncodeCursor(at)
				return listing, err
			}
			listing.Documents, at.After = append(listing.Documents, c.show(r.id, r.fields, readable)), r.id
			size.Add(r.fields)
		}
	}
	return listing, nil
}

func (in ListInput) start() (place, error) {
	where, err := json.Marshal(in.Where)
	first := place{Query: access.DeriveID(in.Collection, string(where))}
	if err != nil || in.PageToken == "" {
		return first, err
	}
	at, err := core.DecodeCursor[place](in.PageToken)
	if err != nil || at.Query != first.Query {
		return at, fault.New(fault.InvalidQuery, "pageToken is not from this query. Pass `next` unchanged with the same collection and where, or leave it out.")
	}
	return at, nil
}

func (t table) problems(v *core.View) (problems []*snapshot.Problem) {
	for _, p := range t {
		for _, problem := range p.broken {
			problems = append(problems, v.ShownProblem(problem))
		}
	}
	return slices.Clip(problems[:min(len(problems), maxReported)])
}
