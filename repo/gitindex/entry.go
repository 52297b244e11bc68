package gitindex

import (
	"bytes"
	"encoding/binary"
	"io/fs"

	"github.com/galley-cms/galley/repo/odb"
)

// Layout of an encoded entry.
const (
	modeAt    = 24
	hashAt    = 40
	flagsAt   = 60
	fixedSize = 62

	flagExtended     = 0x4000
	flagStage        = 0x3000
	maxNameLength    = 0x0fff
	flagSkipWorktree = 0x4000 // among the extended flags
	flagIntentToAdd  = 0x2000
)

// Stamp is what Git remembers of a file to tell, without reading it, that it
// has not changed. The zero Stamp matches no file.
type Stamp struct {
	changed, changedNanos, modified, modifiedNanos uint32
	device, inode, owner, group, size              uint32
}

// StampOf returns the stamp of a file, or the zero Stamp for nil.
func StampOf(info fs.FileInfo) Stamp {
	if info == nil {
		return Stamp{}
	}
	s := platformStamp(info)
	s.modified, s.modifiedNanos = uint32(info.ModTime().Unix()), uint32(info.ModTime().Nanosecond())
	s.size = uint32(info.Size())
	return s
}

func (s Stamp) modifiedBefore(other Stamp) bool {
	return s.modified < other.modified || (s.modified == other.modified && s.modifiedNanos < other.modifiedNanos)
}

// Entry is what the index holds for a path. The zero Entry is absence.
type Entry struct {
	odb.File
	Stamp Stamp
	// Unmerged marks a conflict that a person has yet to resolve.
	Unmerged bool
	// Sparse marks a file that is left out of the working tree on purpose.
	Sparse bool
}

// encoded is one entry in the form of index versions 2 and 3, with its padding.
type encoded []byte

func (e encoded) word(at int) uint32 { return binary.BigEndian.Uint32(e[at:]) }
func (e encoded) flags() uint16      { return binary.BigEndian.Uint16(e[flagsAt:]) }

func (e encoded) nameAt() int {
	if e.flags()&flagExtended != 0 {
		return fixedSize + 2
	}
	return fixedSize
}

func (e encoded) name() []byte {
	name := e[e.nameAt():]
	if length := int(e.flags() & maxNameLength); length < min(len(name), maxNameLength) {
		return name[:length]
	}
	return bytes.TrimRight(name, "\x00")
}

func (e encoded) stamp() Stamp {
	return Stamp{e.word(0), e.word(4), e.word(8), e.word(12), e.word(16), e.word(20), e.word(28), e.word(32), e.word(36)}
}

func (e encoded) decode() Entry {
	var extended uint16
	if e.flags()&flagExtended != 0 {
		extended = binary.BigEndian.Uint16(e[fixedSize:])
	}
	if extended&flagIntentToAdd != 0 { // a note of `git add -N`, with no content
		return Entry{}
	}
	return Entry{
		File:     odb.File{Mode: odb.Mode(e.word(modeAt)), Hash: odb.Hash(e[hashAt:flagsAt])},
		Stamp:    e.stamp(),
		Unmerged: e.flags()&flagStage != 0,
		Sparse:   extended&flagSkipWorktree != 0,
	}
}

func encode(path string, e Entry) encoded {
	out, s := make([]byte, 0, fixedSize+len(path)+8), e.Stamp
	for _, word := range [...]uint32{s.changed, s.changedNanos, s.modified, s.modifiedNanos, s.device, s.inode, uint32(e.Mode), s.owner, s.group, s.size} {
		out = binary.BigEndian.AppendUint32(out, word)
	}
	out = binary.BigEndian.AppendUint16(append(out, e.Hash[:]...), uint16(min(len(path), maxNameLength)))
	return pad(append(out, path...), 0)
}

// pad ends the entry that begins at start with one to eight zeros.
func pad(out []byte, start int) []byte { return append(out, make([]byte, 8-(len(out)-start)%8)...) }
