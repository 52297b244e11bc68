package index

import (
	"hash/crc32"
	"io"
	"sync/atomic"
	"time"
)

// contents is what a segment keeps of one doc's text. Only snippets, phrases, removals and merges read it.
type contents struct {
	// words numbers the doc's words in order.
	words numbers
	// strides gives the distance in the text from each stride'th word to the next such.
	strides numbers
	// pieces are those of a packedText.
	pieces []byte
}

const stride = 8

// extent is where a doc's contents lie on a shelf, with their checksum.
type extent struct{ at, stridesAt, piecesAt, size, sum uint32 }

// appendTo returns data with the contents at its end, and where that is.
func (c contents) appendTo(data []byte) ([]byte, extent) {
	at := len(data)
	data = append(append(append(data, c.words...), c.strides...), c.pieces...)
	return data, extent{
		at: uint32(at), stridesAt: uint32(len(c.words)), piecesAt: uint32(len(c.words) + len(c.strides)),
		size: uint32(len(data) - at), sum: crc32.Checksum(data[at:], castagnoli),
	}
}

// cut takes data that starts with the extent.
func (e extent) cut(data []byte) contents {
	return contents{data[:e.stridesAt], data[e.stridesAt:e.piecesAt], data[e.piecesAt:e.size]}
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// shelf has the contents of a segment's docs, which are half of an index. They stay in
// memory until the segment has a file. That may be damaged at any time, so each read is checked.
type shelf struct {
	size, sum uint32
	// held is nil only once file is not.
	held atomic.Pointer[[]byte]
	file atomic.Pointer[io.SectionReader]
	// reads counts those that phrases have made of the file since it was last held.
	reads atomic.Int64
}

func shelfOf(data []byte) *shelf {
	s := &shelf{size: uint32(len(data)), sum: crc32.Checksum(data, castagnoli)}
	s.held.Store(&data)
	return s
}

// use lets go of the memory, for a file that ends with the same bytes.
func (s *shelf) use(file *io.SectionReader) {
	s.file.Store(io.NewSectionReader(file, file.Size()-int64(s.size), int64(s.size)))
	s.held.Store(nil)
}

// isSound checks the whole file, without keeping it.
func (s *shelf) isSound() bool {
	sum := crc32.New(castagnoli)
	size, err := io.Copy(sum, io.NewSectionReader(s.file.Load(), 0, int64(s.size)))
	return err == nil && size == int64(s.size) && sum.Sum32() == s.sum
}

// read reports false if the file no longer has these bytes.
func (s *shelf) read(at, size, sum uint32) ([]byte, bool) {
	if held := s.held.Load(); held != nil {
		return (*held)[at : at+size], true
	}
	data := make([]byte, size)
	_, _ = s.file.Load().ReadAt(data, int64(at)) // the checksum tells of a failure
	return data, crc32.Checksum(data, castagnoli) == sum
}

func (s *shelf) readAll() ([]byte, bool) { return s.read(0, s.size, s.sum) }

// notePhrase comes before a phrase reads a doc, as one of common words does with thousands.
// Once that has cost as much as reading the whole file, all of it is in memory for a while.
func (s *shelf) notePhrase() {
	const readCost, holdTime = 8 << 10, 5 * time.Minute // the cost is in bytes of a long read
	if s.held.Load() != nil || s.reads.Add(1) != int64(s.size/readCost+1) {
		return
	}
	if all, ok := s.readAll(); ok {
		s.held.Store(&all)
		time.AfterFunc(holdTime, func() {
			s.held.Store(nil)
			s.reads.Store(0)
		})
	}
}

// contentsOf takes a doc that has a source, from which it works them out again if it must.
func (s *segment) contentsOf(d *doc) contents {
	if data, ok := s.shelf.read(d.at, d.size, d.sum); ok {
		return d.cut(data)
	}
	b := newBuilder("", 1) // the locale decides only stems
	b.add(Document{Source: d.source, Read: d.read})
	again := b.docs[0].contents
	var renumbered numbers
	for _, word := range again.words.appendTo(nil) {
		renumbered.add(int(s.words.equal(b.words[word])[0]))
	}
	again.words = renumbered
	return again
}

// remaining returns the docs that have not been removed, with their contents.
func (p part) remaining() []filledDoc {
	docs := make([]filledDoc, 0, p.count)
	all, isSound := p.shelf.readAll()
	for at, d := range p.docs {
		switch {
		case p.removed.ContainsInt(at):
		case isSound:
			docs = append(docs, filledDoc{d, d.cut(all[d.at:])})
		default:
			docs = append(docs, filledDoc{d, p.contentsOf(&d)})
		}
	}
	return docs
}
