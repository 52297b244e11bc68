package parcel

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/galley-cms/galley/repo/disk"
)

// Parcel is a package in a folder, whole or still arriving. Files are kept
// under their digests, so no path of a package ever reaches the file system.
// It is safe on any goroutine.
type Parcel struct {
	*Manifest
	// Text is the manifest as it came.
	Text []byte
	dir  disk.Private

	mu sync.Mutex
	// files is nil until the index is whole.
	files []File
	// missing holds the digests of the declared files that have not arrived.
	missing map[string]bool
}

// Create starts a package in dir from its manifest.
func Create(dir disk.Private, manifest []byte) (*Parcel, error) {
	if _, err := ParseManifest(manifest); err != nil {
		return nil, err
	}
	if err := dir.Save(ManifestPath, manifest); err != nil {
		return nil, err
	}
	return Open(dir)
}

// Open returns the package in dir.
func Open(dir disk.Private) (p *Parcel, err error) {
	p = &Parcel{dir: dir, missing: map[string]bool{}}
	p.Text, err = os.ReadFile(dir.Path(ManifestPath))
	if err != nil {
		return nil, err
	}
	p.Manifest, err = ParseManifest(p.Text)
	if err != nil {
		return nil, err
	}
	p.expect(p.Index)
	return p, nil
}

func (p *Parcel) expect(files []File) {
	for _, f := range files {
		if info, err := os.Stat(p.Location(f)); err != nil || info.Size() != f.Bytes {
			p.missing[f.SHA256] = true
		}
	}
}

// Location returns where a file is on disk.
func (p *Parcel) Location(f File) string { return p.dir.Path(f.SHA256) }

// Read returns an index or record file.
func (p *Parcel) Read(f File) ([]byte, error) { return os.ReadFile(p.Location(f)) }

// readIndex learns of the other files once the index is whole. Call it with the lock.
func (p *Parcel) readIndex() error {
	if p.files != nil || len(p.missing) > 0 {
		return nil
	}
	files, err := p.parseIndex(p.Read)
	if err == nil {
		p.files = append([]File{}, files...)
		p.expect(files)
	}
	return err
}

// Declared returns the files that are known so far, by path and less the
// index, and all that are missing. A bad index gives an [*Issue].
func (p *Parcel) Declared() (files, missing []File, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	err = p.readIndex()
	return p.files, slices.DeleteFunc(slices.Concat(p.Index, p.files), func(f File) bool { return !p.missing[f.SHA256] }), err
}

// Find returns the declared file at a path, or an [*Issue].
func (p *Parcel) Find(path string) (File, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at := slices.IndexFunc(p.Index, func(f File) bool { return f.Path == path }); at >= 0 {
		return p.Index[at], nil
	}
	if err := p.readIndex(); err != nil {
		return File{}, err
	}
	if at, found := slices.BinarySearchFunc(p.files, path, func(f File, path string) int { return strings.Compare(f.Path, path) }); found {
		return p.files[at], nil
	}
	return File{}, Refuse(Invalid, "The package does not list %.200q. Send the index files first, and then only what they list.", path)
}

// Received is the outcome of Put.
type Received struct {
	Path            string `json:"path"`
	Bytes           int64  `json:"bytes"`
	AlreadyVerified bool   `json:"alreadyVerified"`
	Remaining       int    `json:"remaining"`
}

// Put keeps a declared file, if body has exactly its bytes.
func (p *Parcel) Put(path string, body io.Reader) (Received, error) {
	f, err := p.Find(path)
	if err != nil {
		return Received{}, err
	}
	p.mu.Lock()
	had := !p.missing[f.SHA256]
	p.mu.Unlock()
	_, err = keep(p.dir, func(to io.Writer) error {
		_, err := io.Copy(to, io.LimitReader(body, f.Bytes+1))
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil // the size tells
		}
		return err
	}, f.matches)
	if err != nil {
		return Received{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.missing, f.SHA256)
	err = p.readIndex()
	return Received{f.Path, f.Bytes, had, len(p.missing)}, err
}

func (f File) matches(got File) error {
	if got.Bytes < f.Bytes {
		return Refuse(FileMismatch, "%s is cut off after %d of its %d bytes. Copy or export the package again.", f.Path, got.Bytes, f.Bytes)
	}
	if got.Bytes != f.Bytes || got.SHA256 != f.SHA256 {
		return Refuse(FileMismatch, "%s does not have the digest that the package gives it. Copy or export the package again.", f.Path)
	}
	return nil
}

// keep stores what write gives in dir, durably and under its digest, if accept does.
func keep(dir disk.Private, write func(io.Writer) error, accept func(File) error) (f File, err error) {
	err = dir.Receive(func(to io.Writer) (string, error) {
		digest := sha256.New()
		if err := write(io.MultiWriter(to, digest, (*counter)(&f.Bytes))); err != nil {
			return "", err
		}
		f.SHA256 = hex.EncodeToString(digest.Sum(nil))
		return f.SHA256, accept(f)
	})
	return f, err
}

// counter counts the bytes written to it.
type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

// Add stores what write gives as a file of the package that is being made in dir.
func Add(dir disk.Private, path string, write func(io.Writer) error) (File, error) {
	f, err := keep(dir, write, func(File) error { return nil })
	f.Path = path
	return f, err
}

// AddBytes is Add for a small file.
func AddBytes(dir disk.Private, path string, data []byte) (File, error) {
	f, err := Add(dir, path, func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	})
	if f.Kind() != "" {
		f.Records = bytes.Count(data, []byte("\n"))
	}
	return f, err
}
