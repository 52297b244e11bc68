package odb

import (
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	kind  plumbing.ObjectType
	file  string // for errors
	close func() error
	held  []byte // all of it, if that is in memory anyway
}

// BlobOf returns data as a Blob.
func BlobOf(data []byte) *Blob { return content{plumbing.BlobObject, data}.blob() }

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
	return &Blob{Reader: io.LimitReader(f, info.Size()), Size: info.Size(), file: path, close: f.Close}, nil
}

// ReadAll returns the whole content, which the caller must not change, and closes the stream.
func (b *Blob) ReadAll() ([]byte, error) {
	if b.held != nil {
		return b.held, nil
	}
	data, err := readAll(b, uint64(b.Size))
	if err != nil {
		err = fmt.Errorf("read %s: %w", cmp.Or(b.file, "an object"), err)
	}
	return data, errors.Join(err, b.Close())
}

// ReadUpTo is ReadAll, but gives nil for a content of more than limit bytes.
func (b *Blob) ReadUpTo(limit int64) ([]byte, error) {
	if b.Size > limit {
		return nil, b.Close()
	}
	return b.ReadAll()
}

// ReadOpened is ReadAll for what a call has just opened, or has failed to.
func ReadOpened(b *Blob, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return b.ReadAll()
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

// stream opens the object at an offset of a file, with start to read its header.
// It has the file open for itself, so it outlives a pack.
func stream(path string, offset int64, start func(*inflater, *Blob) error) (*Blob, error) {
	f, err := disk.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, plumbing.ErrObjectNotFound
	} else if err != nil {
		return nil, err
	}
	in := newInflater(f, offset)
	blob := &Blob{file: path, close: func() error { in.release(); return f.Close() }}
	if err := start(in, blob); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), blob.Close())
	}
	return blob, nil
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
