package entries

import (
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/codec"
)

// DiffInput names two revisions of one entry.
type DiffInput struct {
	From string `json:"from" doc:"A revision's id."`
	To   string `json:"to,omitzero" doc:"The entry as it is now if left out."`
}

// Difference is how two revisions differ.
type Difference struct {
	Diff   string   `json:"diff" doc:"Unified diff of the entry's text."`
	Fields []string `json:"fields" doc:"The keys whose values differ."`
}

// DiffRevisions compares an entry's text at two of its revisions.
func DiffRevisions(v *core.View, in DiffInput) (Difference, error) {
	e, err := entryOfRevision(v, in.From)
	if err != nil {
		return Difference{}, err
	}
	from, err := textAt(v, e, in.From)
	if err != nil {
		return Difference{}, err
	}
	to := pastText{path: e.Path, doc: e.Working}
	if in.To != "" {
		to, err = textAt(v, e, in.To)
	} else {
		err = e.Problem.Fault()
	}
	if err != nil {
		return Difference{}, err
	}
	return Difference{codec.Diff(from.path, to.path, from.doc.Source(), to.doc.Source()), changedFields(v.Collection(e.Collection), from.doc, to.doc)}, nil
}
