package index

import (
	"encoding/binary"
	"io"
	"iter"
	"slices"

	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/wire"
)

// Stamp stands for all that a Document is made from, and for the index that it belongs in.
type Stamp [16]byte

// Segment is a piece of an index that can be saved alone. It says of each
// document only what follows from the Stamp, so it is never out of date.
type Segment struct{ s *segment }

// Name is given to no other Segment.
func (s Segment) Name() string { return s.s.name }

// Segments yields the pieces of the index that are of at least that bulk, which counts an entry of a few kilobytes as one.
func (x Index) Segments(leastBulk int) iter.Seq[Segment] {
	return func(yield func(Segment) bool) {
		for _, p := range x.parts {
			if p.bulk >= leastBulk && !yield(Segment{p.segment}) {
				return
			}
		}
	}
}

// Encode returns a file for the given version of the program: the size of a first frame, that
// frame, and a second. The second has what is used as it is, so that reading it makes no copy.
func (s Segment) Encode(version string) []byte {
	var tables, kept wire.Writer
	tables.Frame(func() {
		tables.Text(version)
		tables.Text(s.s.name)
		writeTable(&tables, s.s.byID, s.s.postingsAt, s.s.words.starts, s.s.words.sorted, s.s.stems.starts, s.s.stems.sorted)
		writeTable(&tables, s.s.holders)
		tables.Text(s.s.words.text)
		tables.Text(s.s.stems.text)
		wire.WriteList(&tables, s.s.docs, func(d doc) {
			tables.Text(d.id)
			tables.Data(d.stamp[:])
			for _, n := range [...]int32{d.length, d.title, d.bulk, d.stridesAt, d.piecesAt} {
				tables.Int(int64(n))
			}
		})
	})
	kept.Frame(func() {
		kept.Text(s.s.name)
		kept.Data(s.s.postings)
		for i := range s.s.docs {
			kept.Data(s.s.docs[i].data)
		}
	})
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(tables.Bytes))), tables.Bytes, kept.Bytes)
}

func writeTable[N uint16 | uint32](w *wire.Writer, tables ...[]N) {
	for _, table := range tables {
		wire.WriteList(w, table, func(n N) { w.Int(int64(n)) })
	}
}

func readTable[N uint16 | uint32](r *wire.Reader, tables ...*[]N) {
	for _, table := range tables {
		*table = wire.ReadList(r, func() N { return N(r.Int()) })
	}
}

// ReadSegment reads what Encode returned. It reports false for a damaged file, or one of another version.
func ReadSegment(file *io.SectionReader, version string) (_ Segment, ok bool) {
	var tablesSize uint32
	if binary.Read(file, binary.LittleEndian, &tablesSize) != nil {
		return Segment{}, false
	}
	keptSize := file.Size() - int64(binary.Size(tablesSize)) - int64(tablesSize)
	if keptSize < 0 {
		return Segment{}, false
	}
	tables := readFrame(file, int64(tablesSize))
	if tables == nil || tables.Text() != version {
		return Segment{}, false
	}
	s, kept := &segment{name: tables.Text()}, readFrame(file, keptSize)
	if kept == nil || kept.Text() != s.name {
		return Segment{}, false
	}
	readTable(tables, &s.byID, &s.postingsAt, &s.words.starts, &s.words.sorted, &s.stems.starts, &s.stems.sorted)
	readTable(tables, &s.holders)
	s.words.text, s.stems.text, s.postings = tables.Text(), tables.Text(), kept.Data()
	s.docs = wire.ReadList(tables, func() (d doc) {
		d.id, d.data = tables.Text(), kept.Data()
		copy(d.stamp[:], tables.Data())
		for _, n := range [...]*int32{&d.length, &d.title, &d.bulk, &d.stridesAt, &d.piecesAt} {
			*n = int32(tables.Int())
		}
		return d
	})
	return Segment{s}, tables.Err == nil && kept.Err == nil
}

// readFrame returns nil unless a sound frame is next.
func readFrame(file io.Reader, size int64) *wire.Reader {
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil
	}
	for frame := range wire.Frames(data) {
		return frame
	}
	return nil
}

// Restore returns the index of some documents, reading only those that are in
// none of the segments. It takes the segments, which ReadSegment gave, for its own.
func Restore(locale string, saved []Segment, documents []Document) Index {
	missing := make(map[Stamp]*Document, len(documents))
	for i := range documents {
		missing[documents[i].Stamp] = &documents[i]
	}
	for _, s := range saved {
		for i := range s.s.docs {
			d := &s.s.docs[i]
			if document := missing[d.stamp]; document != nil {
				d.id, d.collection, d.source = document.ID, document.Collection, document.Source
				delete(missing, d.stamp)
			}
		}
	}
	x := Index{Locale: locale, parts: parallel.MapLarge(saved, func(s Segment) part {
		var unwanted []string
		for i := range s.s.docs {
			if s.s.docs[i].source == nil {
				unwanted = append(unwanted, s.s.docs[i].id)
			}
		}
		return s.s.whole().without(unwanted)
	})}
	var rest []Document
	for i := 0; len(rest) < len(missing); i++ {
		if missing[documents[i].Stamp] == &documents[i] {
			rest = append(rest, documents[i])
		}
	}
	return x.Update(nil, rest).Settled()
}
