package export

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path"
)

// hasher reads the files of an earlier export. It keeps the last one's folder
// open, since a Root opens every folder on the way to a file.
type hasher struct {
	root *os.Root

	folder *os.Root
	dir    string
	buffer [16 << 10]byte
}

// hashOf returns "" unless an ordinary file can be read at name.
func (h *hasher) hashOf(name string) string {
	dir, name := path.Dir(name), path.Base(name)
	if h.folder == nil || dir != h.dir {
		h.close()
		folder, err := h.root.OpenRoot(dir)
		if err != nil {
			return ""
		}
		h.folder, h.dir = folder, dir
	}
	if info, err := h.folder.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := h.folder.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, h.buffer[:]); err != nil { // a File would use a buffer of its own
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (h *hasher) close() {
	if h.folder != nil {
		_ = h.folder.Close() // it was only read
		h.folder = nil
	}
}
