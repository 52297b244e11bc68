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

// Encode returns a file for the given version of the program: the sizes of two frames, those, and the shelf.
// The second frame is used as it is, so that reading it makes no copy.
// It reports false if the segment had a file already, and that is damaged.
func (s Segment) Encode(version string) (file []byte, ok bool) {
	var tables, kept wire.Writer
	tables.Frame(func() {
		tables.Text(version)
		tables.Text(s.s.name)
		writeTable(&tables, s.s.byID, s.s.postingsAt, s.s.words.starts, s.s.words.sorted, s.s.stems.starts, s.s.stems.sorted)
		writeTable(&tables, s.s.holders)
		tables.Int(int64(s.s.shelf.size))
		tables.Int(int64(s.s.shelf.sum))
		tables.Text(s.s.words.text)
		tables.Text(s.s.stems.text)
		wire.WriteList(&tables, s.s.docs, func(d doc) {
			tables.Text(d.id)
			tables.Data(d.stamp[:])
			for _, n := range [...]int32{d.length, d.title, d.bulk} {
				tables.Int(int64(n))
			}
			for _, n := range [...]uint32{d.at, d.stridesAt, d.piecesAt, d.size, d.sum} {
				tables.Int(int64(n))
			}
		})
	})
	kept.Frame(func() {
		kept.Text(s.s.name)
		kept.Data(s.s.postings)
	})
	sizes := binary.LittleEndian.AppendUint32(nil, uint32(len(tables.Bytes)))
	sizes = binary.LittleEndian.AppendUint32(sizes, uint32(len(kept.Bytes)))
	shelved, ok := s.s.shelf.readAll()
	return slices.Concat(sizes, tables.Bytes, kept.Bytes, shelved), ok
}

// Use has the segment read from a file of what Encode returned, and keep less in memory. The file must stay open.
func (s Segment) Use(file *io.SectionReader) { s.s.shelf.use(file) }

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

// ReadSegment reads what Encode returned, and goes on to Use the file.
// It reports false for a damaged file, or one of another version.
func ReadSegment(file *io.SectionReader, version string) (_ Segment, ok bool) {
	var sizes struct{ Tables, Kept uint32 }
	if binary.Read(file, binary.LittleEndian, &sizes) != nil || int64(sizes.Tables)+int64(sizes.Kept) > file.Size() {
		return Segment{}, false
	}
	tables := readFrame(file, sizes.Tables)
	if tables == nil || tables.Text() != version {
		return Segment{}, false
	}
	s, kept := &segment{name: tables.Text()}, readFrame(file, sizes.Kept)
	if kept == nil || kept.Text() != s.name {
		return Segment{}, false
	}
	readTable(tables, &s.byID, &s.postingsAt, &s.words.starts, &s.words.sorted, &s.stems.starts, &s.stems.sorted)
	readTable(tables, &s.holders)
	s.shelf = &shelf{size: uint32(tables.Int()), sum: uint32(tables.Int())}
	s.shelf.use(file)
	s.words.text, s.stems.text, s.postings = tables.Text(), tables.Text(), kept.Data()
	s.docs = wire.ReadList(tables, func() (d doc) {
		d.id = tables.Text()
		copy(d.stamp[:], tables.Data())
		for _, n := range [...]*int32{&d.length, &d.title, &d.bulk} {
			*n = int32(tables.Int())
		}
		for _, n := range [...]*uint32{&d.at, &d.stridesAt, &d.piecesAt, &d.size, &d.sum} {
			*n = uint32(tables.Int())
		}
		return d
	})
	return Segment{s}, tables.Err == nil && kept.Err == nil && s.shelf.isSound()
}

// readFrame returns nil unless a sound frame is next.
func readFrame(file io.Reader, size uint32) *wire.Reader {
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
				d.id, d.collection, d.source, d.read = document.ID, document.Collection, document.Source, document.Read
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
