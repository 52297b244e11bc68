package odb

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// writebackTime is how long a kernel may keep a new file in memory only.
const writebackTime = time.Minute

func loosePath(dir string, h Hash) string {
	name := h.String()
	return filepath.Join(dir, name[:2], name[2:])
}

func (s *Store) openLoose(path string) (*Blob, error) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < writebackTime {
		for _, unsynced := range [...]string{path, filepath.Dir(path), s.dirs[0]} {
			s.unsynced.Store(unsynced, nil)
		}
	}
	return stream(path, 0, (*inflater).startLoose)
}

// startLoose is for [stream]. It reads "<type> <size>\x00".
func (in *inflater) startLoose(blob *Blob) error {
	inflated, err := in.inflate()
	if err != nil {
		return err
	}
	const maxHeaderBytes = 32
	content := bufio.NewReaderSize(inflated, maxHeaderBytes)
	header, err := content.ReadSlice(0)
	var name string
	if err == nil {
		_, err = fmt.Sscanf(string(header), "%s %d\x00", &name, &blob.Size)
	}
	if err != nil {
		return err
	}
	blob.Reader = content
	blob.kind, err = plumbing.ParseObjectType(name)
	return err
}

// TakeUnsynced returns, once, the young loose objects that were read, with
// their folders. Git does not sync those, so a commit that builds on a
// person's commit is durable only after they are.
func (s *Store) TakeUnsynced() (paths []string) {
	for path := range s.unsynced.Range {
		s.unsynced.Delete(path)
		paths = append(paths, path.(string))
	}
	return paths
}
