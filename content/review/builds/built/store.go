// Package built keeps what a generator has written, and reads it as a visitor would: pages, their text, and their links.
package built

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/galley-cms/galley/repo/parallel"
)

// Digest names a file's content.
type Digest string

// Files are those of one built site, by slash-separated path.
type Files map[string]Digest

// Store is a folder of files named by their content, so that builds share what they have in common.
type Store struct{ Dir string }

// Path returns where content is kept.
func (s Store) Path(d Digest) string { return filepath.Join(s.Dir, string(d)) }

// MaxTextBytes is how much of a page is read.
const MaxTextBytes = 32 << 20

// Text returns a file that is to be parsed, up to MaxTextBytes.
func (s Store) Text(d Digest) ([]byte, error) {
	file, err := os.Open(s.Path(d))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	text := make([]byte, min(info.Size(), MaxTextBytes))
	_, err = io.ReadFull(file, text)
	return text, err
}

// Take copies the files below a folder of root into the store. It leaves out links that lead out of root or to a folder.
func (s Store) Take(root *os.Root, folder string) (Files, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	var names []string
	err := fs.WalkDir(root.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if entry.Type().IsRegular() {
			names = append(names, name)
		} else if target, err := root.Stat(name); err == nil && target.Mode().IsRegular() {
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	type outcome struct {
		digest Digest
		err    error
	}
	files := make(Files, len(names))
	for i, taken := range parallel.MapLarge(names, func(name string) (o outcome) {
		o.digest, o.err = s.add(root, name)
		return o
	}) {
		if taken.err != nil {
			return nil, taken.err
		}
		files[strings.TrimPrefix(names[i], folder+"/")] = taken.digest
	}
	return files, nil
}

func (s Store) add(root *os.Root, name string) (Digest, error) {
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	if err != nil {
		return "", err
	}
	digest := Digest(hex.EncodeToString(hash.Sum(nil)[:20]))
	if kept, err := os.Stat(s.Path(digest)); err == nil && kept.Size() == size {
		return digest, nil
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	copied, err := os.CreateTemp(s.Dir, "new-")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(copied, file)
	if err := errors.Join(err, copied.Close()); err != nil {
		return "", err
	}
	return digest, os.Rename(copied.Name(), s.Path(digest))
}

// Sizes returns the size of each file in the store.
func (s Store) Sizes() map[Digest]int64 {
	sizes := map[Digest]int64{}
	entries, _ := os.ReadDir(s.Dir) // there is none before the first build
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			sizes[Digest(entry.Name())] = info.Size()
		}
	}
	return sizes
}
