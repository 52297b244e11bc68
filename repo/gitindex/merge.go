package gitindex

import (
	"crypto/sha1"
	"encoding/binary"
	"maps"
	"slices"
)

// splice puts an entry, or none, in the place of those from one position up to another.
type splice struct {
	from, to int
	entry    encoded
}

// merge makes changes in data. It works in place,
// because a large index is much of a server's memory.
func (x *Index) merge(changes map[string]Entry) {
	var splices []splice
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		var s splice
		s.from, s.to = x.span(path)
		if !changes[path].Hash.IsZero() {
			s.entry = appendEntry(nil, path, changes[path])
		}
		if s.to == s.from+1 && len(s.entry) == len(x.at(s.from)) {
			copy(x.at(s.from), s.entry)
		} else {
			splices = append(splices, s)
		}
	}
	x.closeUp(splices)
	x.insert(splices)
	version := uint32(2)
	if x.extended {
		version = 3
	}
	binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(append(x.data[:0], "DIRC"...), version), uint32(len(x.starts)))
}

// shift moves the entries from one position up to another by so many positions and bytes. end is where they end.
func (x *Index) shift(from, to, end, positions, bytes int) {
	if from == to || positions == 0 {
		return
	}
	start := x.start(from)
	copy(x.data[start+bytes:], x.data[start:end])
	copy(x.starts[from+positions:], x.starts[from:to])
	for i := from + positions; i < to+positions; i++ {
		x.starts[i] += uint32(bytes)
	}
}

// closeUp removes what the splices replace, and leaves in their from the position that this gives them.
func (x *Index) closeUp(splices []splice) {
	positions, bytes := 0, 0
	for i, s := range splices {
		splices[i].from -= positions
		positions, bytes = positions+s.to-s.from, bytes+x.start(s.to)-x.start(s.from)
		next := len(x.starts)
		if i+1 < len(splices) {
			next = splices[i+1].from
		}
		x.shift(s.to, next, x.start(next), -positions, -bytes)
	}
	x.data, x.starts = x.data[:len(x.data)-bytes], x.starts[:len(x.starts)-positions]
}

// insert adds the entries of the splices, last first, and leaves room for what follows them in the file.
func (x *Index) insert(splices []splice) {
	splices = slices.DeleteFunc(splices, func(s splice) bool { return s.entry == nil })
	to, end, bytes := len(x.starts), len(x.data), 0
	for _, s := range splices {
		bytes += len(s.entry)
	}
	if room := end + bytes + len(x.extensions) + sha1.Size; cap(x.data) < room {
		x.data = append(make([]byte, 0, room+room/16), x.data...)
	}
	x.data, x.starts = x.data[:end+bytes], append(x.starts, make([]uint32, len(splices))...)
	for i, s := range slices.Backward(splices) {
		start := end
		if s.from < to {
			start = x.start(s.from)
		}
		x.shift(s.from, to, end, i+1, bytes)
		bytes -= len(s.entry)
		copy(x.data[start+bytes:], s.entry)
		x.starts[s.from+i], to, end = uint32(start+bytes), s.from, start
	}
}
