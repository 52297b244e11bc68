package odb

import (
	"bytes"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/klauspost/compress/zlib"

	"github.com/galley-cms/galley/repo/disk"
)

// Blob is a file's content as a stream, for files too large to hold in memory.
type Blob struct {
	io.Reader
	Size  int64
	close func() error
	held  []byte
}

// BlobOf returns data as a Blob.
func BlobOf(data []byte) *Blob {
	return &Blob{Reader: bytes.NewReader(data), Size: int64(len(data)), held: data}
}

// Held returns the whole content if that is in memory anyway. The caller must not change it.
func (b *Blob) Held() ([]byte, bool) { return b.held, b.held != nil }

// OpenFile returns a file on disk as a Blob.
func OpenFile(path string) (*Blob, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &Blob{Reader: io.LimitReader(f, info.Size()), Size: info.Size(), close: f.Close}, nil
}

// ReadAll returns the whole content and closes the stream.
func (b *Blob) ReadAll() ([]byte, error) {
	data, err := readAll(b, uint64(b.Size))
	return data, errors.Join(err, b.Close())
}

// CopyTo writes the whole content.
func (b *Blob) CopyTo(to io.Writer) error {
	_, err := io.CopyN(to, b, b.Size)
	return err
}

// Close releases the stream.
func (b *Blob) Close() error {
	if b.close == nil {
		return nil
	}
	return b.close()
}

// Open streams a blob. One that Git has stored as a delta is read whole.
func (s *Store) Open(h Hash) (*Blob, error) {
	for range 2 {
		if blob := s.stream(h); blob != nil {
			return blob, nil
		}
		s.mu.RLock()
		_, inMemory := s.recent[h]
		s.mu.RUnlock()
		if inMemory || s.Rescan() != nil {
			break
		}
	}
	data, err := s.Read(h, plumbing.BlobObject)
	return BlobOf(data), err
}

// stream returns nil for whatever it cannot stream, which Read then reads or explains.
func (s *Store) stream(h Hash) *Blob {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if _, inMemory := s.recent[h]; inMemory {
		return nil
	}
	if p, offset := s.locate(h); p != nil {
		return p.stream(offset)
	}
	for _, dir := range s.dirs {
		if kind, blob, err := s.openLoose(loosePath(dir, h)); err == nil && kind == plumbing.BlobObject {
			return blob
		} else if err == nil {
			_ = blob.Close() // only read from
		}
	}
	return nil
}

// HashStream returns the id of the size bytes that content gives.
func HashStream(content io.Reader, size int64) (h Hash, err error) {
	digest := sha1.New()
	digest.Write(header(plumbing.BlobObject, size))
	_, err = io.CopyN(digest, content, size)
	return Hash(digest.Sum(nil)), err
}

// Add stores the size bytes that content gives as a blob, durably, without
// holding them in memory. They are not compressed, since large files already are.
func (s *Store) Add(scratch *disk.Scratch, content io.Reader, size int64) (h Hash, err error) {
	staged, err := scratch.StageStream(0o666, func(to io.Writer) error {
		packed, _ := zlib.NewWriterLevel(to, zlib.NoCompression) // fails only for an unknown level
		_, err := packed.Write(header(plumbing.BlobObject, size))
		if err == nil {
			h, err = HashStream(io.TeeReader(io.LimitReader(content, size), packed), size)
		}
		return errors.Join(err, packed.Close())
	})
	path := loosePath(s.dirs[0], h)
	if err == nil {
		err = scratch.Sync(staged)
	}
	if err == nil {
		err = s.hold(scratch, staged, h)
	}
	if err == nil {
		err = scratch.Place(staged, path)
	}
	if err != nil {
		scratch.Discard(staged)
		return Hash{}, fmt.Errorf("store a file: %w", err)
	}
	return h, scratch.Sync(filepath.Dir(path), s.dirs[0])
}
