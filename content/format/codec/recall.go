package codec

import (
	"github.com/galley-cms/galley/repo/wire"
	"github.com/galley-cms/galley/schema/value"
)

// Remember writes all of a Document but its source, for Recall in the same build of the program.
func (d *Document) Remember(w *wire.Writer) {
	w.Text(string(d.Syntax))
	for _, n := range [...]int{d.Size(), d.layout.matterStart, d.layout.matterEnd, d.layout.bodyStart} {
		w.Int(int64(n))
	}
	for _, v := range [...]any{d.layout.crlf, d.layout.isData, d.Fields, d.oddities().spellings} {
		writeValue(w, v)
	}
	wire.WriteList(w, d.Repeated(), func(key RepeatedKey) {
		w.Text(key.Key)
		w.Int(int64(key.Line))
	})
}

// Recall returns the Document that Remember wrote, whose source load gives when it is asked for.
func Recall(r *wire.Reader, load func() (string, error)) *Document {
	d := &Document{Syntax: syntaxNamed(string(r.Data())), source: Text{load: load, end: int32(r.Int())}}
	d.layout = layout{int(r.Int()), int(r.Int()), int(r.Int()), r.Int() == kindTrue, r.Int() == kindTrue}
	d.Fields = readObject(r, r.Int())
	spellings := readObject(r, r.Int())
	repeated := wire.ReadList(r, func() RepeatedKey { return RepeatedKey{r.Text(), int(r.Int())} })
	if len(repeated) == 0 {
		repeated = nil
	}
	d.setOddities(repeated, spellings)
	return d
}

// A value starts with its kind.
const (
	kindNull = iota
	kindFalse
	kindTrue
	kindString
	kindNumber
	kindList
	kindObject
	kindNilObject
)

func writeValue(w *wire.Writer, v any) {
	switch v := v.(type) {
	case bool:
		w.Int(map[bool]int64{false: kindFalse, true: kindTrue}[v])
	case string:
		w.Int(kindString)
		w.Text(v)
	case value.Number:
		w.Int(kindNumber)
		w.Text(string(v))
	case []any:
		w.Int(kindList)
		wire.WriteList(w, v, func(item any) { writeValue(w, item) })
	case value.Object:
		if v == nil {
			w.Int(kindNilObject)
			return
		}
		w.Int(kindObject)
		wire.WriteList(w, v, func(m value.Member) {
			w.Text(m.Key)
			writeValue(w, m.Value)
		})
	default:
		w.Int(kindNull)
	}
}

func readValue(r *wire.Reader) any {
	switch kind := r.Int(); kind {
	case kindFalse, kindTrue:
		return kind == kindTrue
	case kindString:
		return value.Shared(r.Data())
	case kindNumber:
		return value.Number(r.Text())
	case kindList:
		return wire.ReadList(r, func() any { return readValue(r) })
	case kindObject, kindNilObject:
		return readObject(r, kind)
	default:
		return nil
	}
}

func readObject(r *wire.Reader, kind int64) value.Object {
	if kind == kindNilObject {
		return nil
	}
	return wire.ReadList(r, func() value.Member {
		return value.Member{Key: value.SharedString(r.Data()), Value: readValue(r)}
	})
}
