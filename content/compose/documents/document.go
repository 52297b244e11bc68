package documents

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

// Document is a record as one caller may read it.
type Document struct {
	ID   string       `json:"id"`
	Data value.Object `json:"data"`
}

// show returns the key and the readable fields. The file's name is the id, whatever the file says.
func (c *collection) show(id string, fields value.Object, readable access.Fields) Document {
	data := append(make(value.Object, 0, len(fields)+1), value.Member{Key: c.key, Value: id})
	for _, m := range fields {
		if m.Key != c.key && readable.Has(m.Key) {
			data = append(data, m)
		}
	}
	return Document{id, data}
}

// Ref names a document.
type Ref struct {
	In `json:",embed"`
	ID string `json:"id"`
}

// revision returns the document's file, or nil.
func (c *collection) revision(v *core.View, id string) *history.Revision {
	folder := c.folder(v.Snapshot)
	if r := v.State.Latest(folder + "/" + id + ".yaml"); r.Exists() && snapshot.YAMLStem(folder, r.Path) != "" {
		return r
	}
	return nil
}

func parse(state *history.State, r *history.Revision) (*codec.Document, *snapshot.Problem) {
	text, err := snapshot.Text(state, r)
	if err != nil {
		return nil, snapshot.ProblemIn(r.Path, err)
	}
	document, err := codec.Parse(r.Path, text)
	return document, snapshot.ProblemIn(r.Path, err)
}

func (c *collection) open(v *core.View, id string) (file string, _ *codec.Document, _ error) {
	r := c.revision(v, id)
	if r == nil {
		return "", nil, fault.New(fault.DocumentNotFound, "%s/%.100s. list_documents gives the ids.", c.name, id)
	}
	document, problem := parse(v.State, r)
	return r.Path, document, v.ShownProblem(problem).Fault()
}

// Get returns one document.
func Get(v *core.View, in Ref) (Document, error) {
	c, err := in.find(v)
	if err != nil {
		return Document{}, err
	}
	_, document, err := c.open(v, in.ID)
	if err != nil {
		return Document{}, err
	}
	return c.show(in.ID, document.Fields, v.Caller.Fields(access.DocumentsRead, c.name)), nil
}
