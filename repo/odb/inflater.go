package odb

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// inflater is a pooled buffer and decompressor; making one costs more than a read.
type inflater struct {
	*bufio.Reader
	window window
	zlib   io.ReadCloser
}

var inflaters = sync.Pool{New: func() any { return &inflater{Reader: bufio.NewReaderSize(nil, pageSize/4)} }}

// newInflater reads a file, which must never change, from an offset on.
func newInflater(file *os.File, offset int64) *inflater {
	in := inflaters.Get().(*inflater)
	in.window.at = offset
	if in.window.file != file {
		in.window.file, in.window.size = file, 0
	}
	in.Reset(&in.window)
	return in
}

func (in *inflater) inflate() (io.Reader, error) {
	if in.zlib != nil {
		return in.zlib, in.zlib.(zlib.Resetter).Reset(in.Reader, nil)
	}
	stream, err := zlib.NewReader(in.Reader)
	if err == nil {
		in.zlib = stream
	}
	return stream, err
}

func (in *inflater) release() { inflaters.Put(in) }

const pageSize = 4096

// window keeps the pages that it read last, since the next object is often in them.
type window struct {
	file      *os.File
	at, start int64
	size      int
	pages     [2 * pageSize]byte
}

func (w *window) Read(into []byte) (n int, err error) {
	switch {
	case len(into) >= len(w.pages):
		n, err = w.file.ReadAt(into, w.at)
	case w.at < w.start || w.at >= w.start+int64(w.size):
		w.start = w.at &^ (pageSize - 1)
		w.size, err = w.file.ReadAt(w.pages[:], w.start)
		if w.at >= w.start+int64(w.size) {
			return 0, err
		}
		fallthrough
	default:
		n, err = copy(into, w.pages[w.at-w.start:w.size]), nil
	}
	w.at += int64(n)
	return n, err
}

// readAll reads a zlib stream of known size to its end, where its checksum is checked.
func readAll(stream io.Reader, size uint64) ([]byte, error) {
	if size > maxObjectSize {
		return nil, fmt.Errorf("an object of %d bytes is too large to read", size)
	}
	data := make([]byte, size+1)
	n, err := io.ReadFull(stream, data)
	if uint64(n) != size || (err != io.ErrUnexpectedEOF && err != io.EOF) { // ReadFull returns these bare
		return nil, fmt.Errorf("content is not of its stated size, %d bytes: %w", size, cmp.Or(err, io.ErrShortBuffer))
	}
	return data[:size], nil
}
