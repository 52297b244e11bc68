package gitindex

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
)

const headerSize = 12

// ErrDamaged means that the index file is cut off or fails its checksum.
var ErrDamaged = errors.New("the Git index is damaged")

// parse fills x from an index file of version 2, 3 or 4.
func (x *Index) parse(file []byte) error {
	if len(file) < headerSize+sha1.Size || string(file[:4]) != "DIRC" {
		return ErrDamaged
	}
	body, checksum := file[:len(file)-sha1.Size], [sha1.Size]byte(file[len(file)-sha1.Size:])
	if checksum != [sha1.Size]byte{} && checksum != sha1.Sum(body) { // index.skipHash writes zeros
		return ErrDamaged
	}
	version, count := binary.BigEndian.Uint32(body[4:]), int(binary.BigEndian.Uint32(body[8:]))
	if version < 2 || version > 4 {
		return fmt.Errorf("the Git index has version %d; run `git update-index --index-version 2`", version)
	}
	x.data, x.starts = body[:headerSize], make([]uint32, 0, min(count, len(body)/fixedSize))
	if version == 4 { // any other has its entries as they are kept, so they are copied onto themselves
		x.data = append(make([]byte, 0, len(file)), x.data...)
	}
	rest, name := body[headerSize:], []byte(nil)
	for range count {
		if len(rest) < fixedSize+2 {
			return ErrDamaged
		}
		fixed := rest[:encoded(rest).nameAt()]
		name, rest = readName(version, name, rest, len(fixed))
		if rest == nil {
			return ErrDamaged
		}
		x.extended = x.extended || len(fixed) > fixedSize
		x.starts = append(x.starts, uint32(len(x.data)))
		x.data = pad(append(append(x.data, fixed...), name...), len(x.data))
	}
	return x.parseExtensions(rest)
}

// readName returns the name of the entry that data starts with, and what
// follows the entry. Version 4 spells a name as a change to the one before.
func readName(version uint32, previous, data []byte, nameAt int) (name, rest []byte) {
	drop := len(previous)
	if version == 4 {
		drop = -1
		for more := true; more && nameAt < len(data); nameAt++ {
			drop, more = (drop+1)<<7|int(data[nameAt]&0x7f), data[nameAt]&0x80 != 0
		}
	}
	length := bytes.IndexByte(data[nameAt:], 0)
	end := nameAt + length + 1
	if version != 4 {
		end = (end + 7) &^ 7
	}
	if length < 0 || end > len(data) || drop < 0 || drop > len(previous) {
		return nil, nil
	}
	return append(previous[:len(previous)-drop], data[nameAt:nameAt+length]...), data[end:]
}

// parseExtensions keeps the record of resolved conflicts. The other optional
// extensions are caches, which an edit would make wrong and Git rebuilds.
func (x *Index) parseExtensions(rest []byte) error {
	for len(rest) > 0 {
		if len(rest) < 8 || int(binary.BigEndian.Uint32(rest[4:])) > len(rest)-8 {
			return ErrDamaged
		}
		name, end := string(rest[:4]), 8+int(binary.BigEndian.Uint32(rest[4:]))
		switch {
		case name == "REUC":
			x.extensions = append(x.extensions, rest[:end]...)
		case name == "TREE": // it starts with the root: a count of entries, or -1 if those have changed, and its id
			counts, id, _ := bytes.Cut(rest[8:end], []byte("\n"))
			if !bytes.Contains(counts, []byte("-")) {
				copy(x.tree[:], id)
			}
		case name == "link":
			return errors.New("the Git index is split, which Galley cannot write safely; run `git config core.splitIndex false` and `git update-index --no-split-index`")
		case name[0] < 'A' || name[0] > 'Z':
			return fmt.Errorf("the Git index has the extension %q, which Galley cannot write safely; for a sparse index, run `git sparse-checkout disable`", name)
		}
		rest = rest[end:]
	}
	return nil
}
