package disk

import (
	"bufio"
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
	dir          string
	last, staged atomic.Int64
}

// NewScratch makes dir, or empties it of what a crash left there.
func NewScratch(d Disk, dir string) (*Scratch, error) {
	if err := d.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	var err error
	for _, pattern := range []string{"*/*", "*"} {
		left, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
		for _, name := range left {
			err = errors.Join(err, d.Remove(filepath.Join(dir, name)))
		}
	}
	return &Scratch{Disk: d, dir: dir}, err
}

// Name returns a path in the folder that is not in use.
func (s *Scratch) Name() string {
	return s.dir + string(filepath.Separator) + strconv.FormatInt(s.last.Add(1), 36)
}

// Stage writes data to a new file and returns its path.
func (s *Scratch) Stage(data []byte, perm fs.FileMode) (string, error) {
	path := s.spreadName()
	if err := InFolder(s, path, func() error { return s.WriteFile(path, data, perm) }); err != nil {
		s.Discard(path)
		return "", err
	}
	return path, nil
}

// ChunkSize is how much of a large file is in memory at a time.
const ChunkSize = 256 << 10

// StageStream is Stage for what write writes, which is never whole in memory.
func (s *Scratch) StageStream(perm fs.FileMode, write func(io.Writer) error) (string, error) {
	path := s.Name()
	return path, stream(s, path, perm, write)
}

// stream makes a file of what write writes, or leaves none.
func stream(d Disk, path string, perm fs.FileMode, write func(io.Writer) error) error {
	file := bufio.NewWriterSize(appender{d, path}, ChunkSize)
	err := d.WriteFile(path, nil, perm)
	if err == nil {
		err = write(file)
	}
	if err == nil {
		err = file.Flush()
	}
	if err != nil {
		return errors.Join(err, RemoveIfThere(d, path))
	}
	return nil
}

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

// Keep is Place that survives a power cut, if the folder top does. After a failure the staged file is gone.
func (s *Scratch) Keep(staged, path, top string) error { return keep(s, staged, path, top) }

func keep(d Disk, staged, path, top string) error {
	err := d.Sync(staged)
	if err == nil {
		err = InFolder(d, path, func() error { return d.Rename(staged, path) })
	}
	if err != nil {
		return errors.Join(err, RemoveIfThere(d, staged))
	}
	return d.Sync(Upwards(filepath.Dir(path), top)...)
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
