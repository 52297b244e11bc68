package disk

import (
	"crypto/rand"
	"io"
	"io/fs"
	"path/filepath"
)

// Private is a folder that only its owner may read, and that need not exist
// yet. What its methods save survives a power cut, with every folder on the way to it.
type Private struct {
	Dir  string
	disk Disk
	// lasting is the nearest folder above that is taken to be durable.
	lasting string
}

// NewPrivate returns the folder dir.
func NewPrivate(d Disk, dir string) Private {
	dir = filepath.Clean(dir)
	return Private{dir, d, filepath.Dir(dir)}
}

// In returns a folder below p.
func (p Private) In(names ...string) Private {
	p.Dir = p.Path(filepath.Join(names...))
	return p
}

// Path returns the place of a file in p.
func (p Private) Path(name string) string { return filepath.Join(p.Dir, name) }

// Save replaces a file in one step.
func (p Private) Save(name string, data []byte) error {
	return p.In(filepath.Dir(name)).Receive(func(to io.Writer) (string, error) {
		_, err := to.Write(data)
		return filepath.Base(name), err
	})
}

// Receive is Save for a stream, whose name write gives once it has written it.
func (p Private) Receive(write func(io.Writer) (name string, _ error)) error {
	if err := p.disk.MkdirAll(p.Dir, 0o700); err != nil {
		return err
	}
	staged := p.Path("arriving-" + rand.Text())
	var name string
	err := stream(p.disk, staged, 0o600, func(to io.Writer) (err error) {
		name, err = write(to)
		return err
	})
	if err != nil {
		return err
	}
	return keep(p.disk, staged, p.Path(name), p.lasting)
}

// SyncAll makes durable whatever other programs have written in p.
func (p Private) SyncAll() error {
	paths := Upwards(filepath.Dir(p.Dir), p.lasting)
	err := filepath.WalkDir(p.Dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	if err != nil {
		return err
	}
	return p.disk.Sync(paths...)
}

// Upwards lists path and the folders above it, as far as top: all that must be
// synced for path to last, if any of those folders may be new.
func Upwards(path, top string) []string {
	paths := []string{path}
	for path != top && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		paths = append(paths, path)
	}
	return paths
}
