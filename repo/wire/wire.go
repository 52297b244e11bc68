// Package wire is the binary encoding of the journal and the caches:
// length-prefixed values inside checksummed frames.
package wire

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"iter"

	"github.com/go-git/go-git/v5/plumbing"
)

// HeaderSize is the size of what precedes a frame's payload: its length and checksum.
const HeaderSize = 8

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Writer appends frames to Bytes.
type Writer struct{ Bytes []byte }

// Frame wraps what fill writes in a frame.
func (w *Writer) Frame(fill func()) {
	start := len(w.Bytes)
	w.Bytes = append(w.Bytes, make([]byte, HeaderSize)...)
	fill()
	payload := w.Bytes[start+HeaderSize:]
	binary.LittleEndian.PutUint32(w.Bytes[start:], uint32(len(payload)))
	binary.LittleEndian.PutUint32(w.Bytes[start+4:], crc32.Checksum(payload, castagnoli))
}

// Int writes a number.
func (w *Writer) Int(n int64) { w.Bytes = binary.AppendVarint(w.Bytes, n) }

// Data writes bytes.
func (w *Writer) Data(b []byte) {
	w.Int(int64(len(b)))
	w.Bytes = append(w.Bytes, b...)
}

// Text writes a string.
func (w *Writer) Text(s string) {
	w.Int(int64(len(s)))
	w.Bytes = append(w.Bytes, s...)
}

// Hash writes an object id.
func (w *Writer) Hash(h plumbing.Hash) { w.Bytes = append(w.Bytes, h[:]...) }

// WriteList writes the length of items, then each of them.
func WriteList[T any](w *Writer, items []T, write func(T)) {
	w.Int(int64(len(items)))
	for _, item := range items {
		write(item)
	}
}

// FrameSize returns the size that a frame states for itself, header and all.
func FrameSize(header []byte) int { return HeaderSize + int(binary.LittleEndian.Uint32(header)) }

// Frames yields each frame of data with the offset at which it ends. It stops
// at the first that is cut off or damaged.
func Frames(data []byte) iter.Seq2[*Reader, int] {
	return func(yield func(*Reader, int) bool) {
		for at := 0; len(data)-at >= HeaderSize; {
			size, sum := int(binary.LittleEndian.Uint32(data[at:])), binary.LittleEndian.Uint32(data[at+4:])
			at += HeaderSize
			if size <= 0 || size > len(data)-at || crc32.Checksum(data[at:at+size], castagnoli) != sum {
				return
			}
			if !yield(&Reader{rest: data[at : at+size]}, at+size) {
				return
			}
			at += size
		}
	}
}

// Reader reads one frame. Past a fault it returns zero values; check Err at the end.
type Reader struct {
	rest []byte
	Err  error
}

var errMalformed = errors.New("record is not in the expected format")

func (r *Reader) take(n int64) []byte {
	if n < 0 || n > int64(len(r.rest)) {
		r.rest, r.Err = nil, errMalformed
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Int reads a number.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(r.rest)
	if size == 0 {
		size = -1
	}
	r.take(int64(size))
	return n
}

// Data reads bytes, which share the frame's memory.
func (r *Reader) Data() []byte { return r.take(r.Int()) }

// Text reads a string.
func (r *Reader) Text() string { return string(r.Data()) }

// Hash reads an object id.
func (r *Reader) Hash() (h plumbing.Hash) {
	copy(h[:], r.take(int64(len(h))))
	return h
}

// ReadList reads what WriteList wrote.
func ReadList[T any](r *Reader, read func() T) []T {
	n := r.Int()
	items := make([]T, 0, max(0, min(n, int64(len(r.rest)))))
	for ; n > 0 && r.Err == nil; n-- {
		items = append(items, read())
	}
	return items
}
