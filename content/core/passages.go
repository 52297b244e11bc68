package core

import "github.com/galley-cms/galley/content/format/codec"

// Passage is some lines of a longer text, as each side of a conflict has them.
type Passage struct {
	Change string `json:"change"`
	Live   string `json:"live"`
}

// clashingPassages returns the lines that both sides changed in a text. Any other value has none.
func clashingPassages(base, change, live any) (passages []Passage) {
	codec.MergeValues(base, change, live, func(d codec.Dispute) codec.Side {
		if d.IsPassage && d.Field == "" {
			passages = append(passages, Passage{Change: d.Ours.(string), Live: d.Theirs.(string)})
		}
		return codec.Ours
	})
	return passages
}

// notePassages gives the conflict that was noted last its passages.
func (m *FileMerge) notePassages(base any) {
	c := &m.Conflicts[len(m.Conflicts)-1]
	c.Passages = clashingPassages(base, c.Change.Value, c.Live.Value)
}

// baseValue returns a top-level value of a document, or its body for "".
func baseValue(doc *codec.Document, key string) any {
	if key == "" {
		return doc.Body()
	}
	return doc.Fields.At(key)
}
