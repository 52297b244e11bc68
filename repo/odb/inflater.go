package odb

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// inflater is a pooled buffer and decompressor; making one costs more than a read.
type inflater struct {
	*bufio.Reader
	zlib io.ReadCloser
}

var inflaters = sync.Pool{New: func() any { return &inflater{Reader: bufio.NewReader(nil)} }}

// newInflater reads a file from an offset on.
func newInflater(file *os.File, offset int64) *inflater {
	in := inflaters.Get().(*inflater)
	in.Reset(io.NewSectionReader(file, offset, math.MaxInt64))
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
