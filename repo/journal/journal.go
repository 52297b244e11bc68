// Package journal makes a batch of commits durable with one sync. Git's own
// files are written unsynced; the journal can rebuild them until a checkpoint
// has flushed them.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/wire"
)

const (
	format = 1
	// keptBuffer is the largest encoding buffer that is kept for the next record.
	keptBuffer = 1 << 20
)

// Journal appends to one of two files while a checkpoint retires the other.
// The files are overwritten in place, because syncing a file that does not
// grow costs half as much. It is for one goroutine.
type Journal struct {
	disk   disk.Disk
	paths  [2]string
	turn   int64 // counts uses of the files; its parity picks the active one
	salt   int64 // tells this turn's records from leftovers further on in the file
	offset int64
	buffer wire.Writer
}

// Open returns the journal in dir.
func Open(d disk.Disk, dir string) *Journal {
	return &Journal{disk: d, paths: [2]string{filepath.Join(dir, "journal.0"), filepath.Join(dir, "journal.1")}}
}

// Pending returns the records that no checkpoint has retired, oldest first.
func (j *Journal) Pending() ([]Record, error) {
	var files []file
	for _, path := range j.paths {
		f, err := readFile(path)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Compare(a.turn, b.turn) })
	j.turn = max(j.turn, files[1].turn)
	return append(files[0].records, files[1].records...), nil
}

// Secure makes the records durable. A process that was killed may have written
// one and not synced it, and nothing may be built on what a power cut could still take.
func (j *Journal) Secure() error {
	dir := filepath.Dir(j.paths[0])
	return j.disk.Sync(j.paths[0], j.paths[1], dir, filepath.Dir(dir))
}

type file struct {
	turn    int64
	records []Record
}

func readFile(path string) (f file, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	var salt int64
	for frame := range wire.Frames(data) {
		version, turn, frameSalt := frame.Int(), frame.Int(), frame.Int()
		if f.records != nil && frameSalt != salt {
			break
		}
		if version != format {
			return f, errors.New("it was written by a newer Galley; start that version once to finish its writes")
		}
		f.turn, salt, f.records = turn, frameSalt, append(f.records, decode(frame))
		err = errors.Join(err, frame.Err)
	}
	return f, err
}

// Append stores a record durably. After an error the record may or may not
// be found by Pending, whole in either case, until the next one replaces it.
func (j *Journal) Append(r *Record) error {
	path := j.paths[j.turn%2]
	toSync := []string{path}
	if j.offset == 0 {
		j.salt = rand.Int64()
		dir := filepath.Dir(path)
		toSync = append(toSync, dir, filepath.Dir(dir)) // the file or its folder may be new
	}
	j.buffer.Bytes = j.buffer.Bytes[:0]
	if cap(j.buffer.Bytes) > keptBuffer {
		j.buffer.Bytes = nil
	}
	j.buffer.Frame(func() {
		j.buffer.Int(format)
		j.buffer.Int(j.turn)
		j.buffer.Int(j.salt)
		r.encode(&j.buffer)
	})
	err := j.disk.WriteAt(path, j.offset, j.buffer.Bytes)
	if err == nil {
		err = j.disk.Sync(toSync...)
	}
	j.offset += int64(len(j.buffer.Bytes))
	if err != nil {
		j.Retract()
	}
	return err
}

// Retract takes back the record just appended, so that a refused write stays
// undone. If the disk will not allow that, the next record replaces it.
func (j *Journal) Retract() {
	j.offset -= int64(len(j.buffer.Bytes))
	_ = j.erase(j.paths[j.turn%2], j.offset)
}

// Drop retires the only record, whose batch is durable in Git's own files. A
// power cut may bring it back, and so may a disk that fails just now.
func (j *Journal) Drop() {
	j.offset = 0
	_ = j.disk.WriteAt(j.paths[j.turn%2], 0, make([]byte, wire.HeaderSize))
}

// erase ends a file's records at an offset.
func (j *Journal) erase(path string, offset int64) error {
	if err := j.disk.WriteAt(path, offset, make([]byte, wire.HeaderSize)); err != nil {
		return err
	}
	return j.disk.Sync(path)
}

// Size is how many bytes were appended since the last Rotate.
func (j *Journal) Size() int64 { return j.offset }

// Rotate turns to the other file, which must have been retired. It returns
// the function, safe on any goroutine, that retires the records so far.
func (j *Journal) Rotate() (retire func() error) {
	path := j.paths[j.turn%2]
	j.turn, j.offset = j.turn+1, 0
	return func() error { return j.erase(path, 0) }
}

// Clear retires every record and frees the files. The older file goes first,
// so that a crash cannot leave old records without the ones that followed.
func (j *Journal) Clear() error {
	for _, path := range []string{j.paths[(j.turn+1)%2], j.paths[j.turn%2]} {
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			continue
		}
		if err := j.disk.WriteFile(path, nil, 0o666); err != nil {
			return err
		}
		if err := j.disk.Sync(path); err != nil {
			return err
		}
	}
	j.offset = 0
	return nil
}
