package media

import (
	"errors"
	"io"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/odb"
)

// Stream is an io.ReadSeekCloser over a file in Git, which it never holds whole.
// Git's objects can only be read from the start, so a read costs its offset.
type Stream struct {
	file *File
	blob *odb.Blob
	// consumed is where blob stands, and offset where the next read starts.
	size, consumed, offset int64
}

// Open returns the file's bytes.
func (f *File) Open() (*Stream, error) {
	blob, err := f.state.Open(f.revision)
	if err != nil {
		return nil, err
	}
	return &Stream{file: f, blob: blob, size: blob.Size}, nil
}

// OpenToServe is Open for a download: a file whose bytes are not here is not found.
func (f *File) OpenToServe() (*Stream, error) {
	stream, err := f.Open()
	if absent, is := errors.AsType[*odb.PathError](err); is {
		return nil, fault.New(fault.FileNotFound, "%s cannot be served: %s.", f.StorageKey, absent.Reason)
	}
	return stream, err
}

func (s *Stream) Read(into []byte) (int, error) {
	if s.offset < s.consumed {
		fresh, err := s.file.Open()
		if err != nil {
			return 0, err
		}
		_ = s.blob.Close() // only read from
		s.blob, s.consumed = fresh.blob, 0
	}
	if s.offset > s.consumed {
		skipped, err := io.CopyN(io.Discard, s.blob, s.offset-s.consumed)
		s.consumed += skipped
		if err != nil {
			return 0, err
		}
	}
	n, err := s.blob.Read(into)
	s.consumed += int64(n)
	s.offset = s.consumed
	return n, err
}

// Seek costs nothing until the next Read.
func (s *Stream) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += s.offset
	case io.SeekEnd:
		offset += s.size
	}
	if offset < 0 {
		return 0, errors.New("seek before the start of a file")
	}
	s.offset = offset
	return offset, nil
}

// Close releases the stream.
func (s *Stream) Close() error { return s.blob.Close() }
