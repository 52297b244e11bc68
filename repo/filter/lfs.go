package filter

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
)

// MaxPointerBytes is the size past which a file is no LFS pointer.
const MaxPointerBytes = 1024

const pointerFormat = "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n"

var pointerPattern = regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize \d+\s*\z`)

// IsPointer reports whether data stands for a file in the LFS store.
func IsPointer(data []byte) bool { return len(data) <= MaxPointerBytes && pointerPattern.Match(data) }

// PointerTo returns the pointer for the bytes that content gives. An empty file is its own.
func PointerTo(content io.Reader) ([]byte, error) {
	digest := sha256.New()
	size, err := io.Copy(digest, content)
	if size == 0 {
		return []byte{}, err
	}
	return Pointer(hex.EncodeToString(digest.Sum(nil)), size), err
}

// Pointer returns the pointer for the file with that SHA-256 and size.
func Pointer(id string, size int64) []byte { return fmt.Appendf(nil, pointerFormat, id, size) }

// StoreFolder is where a repository has its LFS store.
const StoreFolder = "lfs/objects"

// StoredAs returns the path of a file in the store.
func StoredAs(id string) string { return id[:2] + "/" + id[2:4] + "/" + id }

// LFS is a repository's store of large files.
type LFS struct {
	// Dir is the store's "objects" folder.
	Dir     string
	Scratch *disk.Scratch
}

func (l LFS) path(pointer []byte) string {
	return filepath.Join(l.Dir, StoredAs(string(pointerPattern.FindSubmatch(pointer)[1])))
}

// ErrNotFetched means that the bytes behind a pointer are not in this clone.
var ErrNotFetched = errors.New("its bytes are in Git LFS and have not been fetched; run `git lfs pull`")

// Open returns the bytes behind a pointer.
func (l LFS) Open(pointer []byte) (*odb.Blob, error) {
	blob, err := odb.OpenFile(l.path(pointer))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFetched
	}
	return blob, err
}

// Add stores content durably and returns its pointer.
func (l LFS) Add(content *odb.Blob) ([]byte, error) {
	if content.Size == 0 {
		return []byte{}, nil
	}
	var pointer []byte
	staged, err := l.Scratch.StageStream(0o666, func(to io.Writer) (err error) {
		pointer, err = PointerTo(io.TeeReader(content, to))
		return err
	})
	if err != nil {
		return nil, err
	}
	return pointer, l.Scratch.Keep(staged, l.path(pointer), filepath.Dir(filepath.Dir(l.Dir)))
}
