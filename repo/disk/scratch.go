package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
)

// Scratch is a folder in which files are written whole before a rename puts
// them in place, so that no reader ever sees half of one.
type Scratch struct {
	Disk
	dir  string
	last atomic.Int64
}

// NewScratch makes dir, or empties it of what a crash left there.
func NewScratch(d Disk, dir string) (*Scratch, error) {
	if err := d.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	left, err := os.ReadDir(dir)
	for _, entry := range left {
		err = errors.Join(err, d.Remove(filepath.Join(dir, entry.Name())))
	}
	return &Scratch{Disk: d, dir: dir}, err
}

// Name returns a path in the folder that is not in use.
func (s *Scratch) Name() string {
	return s.dir + string(filepath.Separator) + strconv.FormatInt(s.last.Add(1), 36)
}

// Stage writes data to a new file and returns its path.
func (s *Scratch) Stage(data []byte, perm fs.FileMode) (string, error) {
	path := s.Name()
	if err := s.WriteFile(path, data, perm); err != nil {
		s.Discard(path)
		return "", err
	}
	return path, nil
}

// ChunkSize is how much of a large file is in memory at a time.
const ChunkSize = 1 << 20

// StageStream is Stage for the size bytes that content gives. It writes whole
// chunks, so a power cut can cut the file short only at the end of a sector.
func (s *Scratch) StageStream(content io.Reader, size int64, perm fs.FileMode) (string, error) {
	chunk := make([]byte, min(size, ChunkSize))
	if _, err := io.ReadFull(content, chunk); err != nil {
		return "", err
	}
	path, err := s.Stage(chunk, perm)
	for left := size - ChunkSize; err == nil && left > 0; left -= ChunkSize {
		chunk = chunk[:min(left, ChunkSize)]
		_, err = io.ReadFull(content, chunk)
		if err == nil {
			err = s.WriteAt(path, End, chunk)
		}
		if err != nil {
			s.Discard(path)
		}
	}
	return path, err
}

// Appender returns a writer that adds to the file at path.
func Appender(d Disk, path string) io.Writer { return appender{d, path} }

type appender struct {
	disk Disk
	path string
}

func (a appender) Write(data []byte) (int, error) {
	if err := a.disk.WriteAt(a.path, End, data); err != nil {
		return 0, err
	}
	return len(data), nil
}

// Place renames a staged file to path, making its folder if need be.
func (s *Scratch) Place(staged, path string) error {
	return InFolder(s, path, func() error { return s.Rename(staged, path) })
}

// Replace puts data at path in one step. If durable is set, a power cut leaves
// the old content or the new, never a torn file.
func (s *Scratch) Replace(path string, data []byte, durable bool) error {
	staged, err := s.Stage(data, 0o666)
	if err != nil {
		return err
	}
	if durable {
		err = s.Sync(staged)
	}
	if err == nil {
		err = s.Place(staged, path)
	}
	if err != nil {
		s.Discard(staged)
	}
	return err
}

// Discard removes staged files. Any that stay are removed at the next start.
func (s *Scratch) Discard(staged ...string) {
	for _, path := range staged {
		_ = s.Remove(path)
	}
}

// InFolder runs create, and again after making the folder of path if that was
// missing. Git removes folders that it finds empty, so it may take several tries.
func InFolder(d Disk, path string, create func() error) error {
	const tries = 8
	err := create()
	for try := 0; try < tries && errors.Is(err, fs.ErrNotExist); try++ {
		if err = d.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = create()
		}
	}
	return err
}
