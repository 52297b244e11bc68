package documents

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// kind is the JSON type of a cell. Only cells of one kind compare.
type kind uint8

const (
	incomparable kind = iota // a missing field, a list or an object
	null
	boolean
	number
	text
)

// cell is a scalar, laid out for comparing.
type cell struct {
	kind   kind
	number float64
	// text is a string, or the digits of a number that a float may have rounded.
	text string
}

// exactDigits is how many a float64 always keeps.
const exactDigits = 15

func cellOf(v any) cell {
	switch v := v.(type) {
	case nil:
		return cell{kind: null}
	case bool:
		if v {
			return cell{kind: boolean, number: 1}
		}
		return cell{kind: boolean}
	case value.Number:
		return cell{number, v.Float(), string(v)}
	case string:
		return cell{kind: text, text: v}
	}
	return cell{}
}

func (c *cell) compare(to *cell) int {
	if c.kind == text {
		return strings.Compare(c.text, to.text)
	}
	order := cmp.Compare(c.number, to.number)
	if order != 0 || max(len(c.text), len(to.text)) <= exactDigits {
		return order
	}
	return value.Number(c.text).Compare(value.Number(to.text))
}

// column is one field of a page's rows. Its cells, and the starts of their
// texts, lie side by side in memory, which is what makes a scan fast.
type column []cell

// packedBytes is the longest text that is copied into a column.
const packedBytes = 64

// column returns nil if no row has a scalar there. Such a column is not kept,
// so that made-up field names cost no memory.
func (p *page) column(field, key string) column {
	type name struct {
		field string
		isKey bool
	}
	if kept, found := p.columns.Load(name{field, field == key}); found {
		return kept.(column)
	}
	cells, used := make(column, len(p.rows)), false
	var packed strings.Builder
	for i, r := range p.rows {
		if field == key {
			cells[i] = cellOf(r.id)
		} else if v, has := r.fields.Get(field); has {
			cells[i] = cellOf(v)
		}
		used = used || cells[i].kind != incomparable
		if len(cells[i].text) <= packedBytes {
			packed.WriteString(cells[i].text)
		}
	}
	if !used {
		return nil
	}
	texts := packed.String()
	for i := range cells {
		if n := len(cells[i].text); n <= packedBytes {
			cells[i].text, texts = texts[:n], texts[n:]
		}
	}
	p.columns.Store(name{field, field == key}, cells)
	return cells
}
