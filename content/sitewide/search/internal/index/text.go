package index

import (
	"encoding/binary"
	"strings"
)

// packedText is a text told as pieces of another that is at hand anyway: an
// entry's plain words, as pieces of its file. It lets a snippet be cut without
// parsing Markdown again or keeping a second copy.
type packedText struct {
	source File
	// pieces repeats: a length and that many bytes of its own, then the offset
	// and length of a stretch of source.
	pieces []byte
}

const (
	// probeBytes is the shortest stretch that is worth naming.
	probeBytes = 8
	// reach is how far from the last stretch the next is looked for.
	reach = 4096
)

func pack(text string, file File) packedText {
	source := file.Source()
	var pieces []byte
	add := func(own string, offset, length int) {
		pieces = append(binary.AppendUvarint(pieces, uint64(len(own))), own...)
		pieces = binary.AppendUvarint(binary.AppendUvarint(pieces, uint64(offset)), uint64(length))
	}
	done, cursor := 0, 0
	for at := 0; at+probeBytes <= len(text); {
		if text[at] <= ' ' { // where a line break has become a space, all of the reach would be searched in vain
			at++
			continue
		}
		offset := indexNear(source, text[at:at+probeBytes], cursor)
		if offset < 0 {
			at += probeBytes / 2
			continue
		}
		for at > done && offset > 0 && text[at-1] == source[offset-1] {
			at, offset = at-1, offset-1
		}
		length := 0
		for at+length < len(text) && offset+length < len(source) && text[at+length] == source[offset+length] {
			length++
		}
		add(text[done:at], offset, length)
		at += length
		done, cursor = at, offset+length
	}
	add(text[done:], 0, 0)
	return packedText{file, pieces}
}

// indexNear finds probe shortly after cursor or, failing that, shortly before.
func indexNear(source, probe string, cursor int) int {
	for _, from := range [...]int{cursor, max(0, cursor-reach)} {
		if i := strings.Index(source[from:min(len(source), from+reach)], probe); i >= 0 {
			return from + i
		}
	}
	return -1
}

// slice returns the text between two offsets; to may lie past the end.
func (p packedText) slice(from, to int) string {
	var out strings.Builder
	source := p.source.Source()
	out.Grow(min(to-from, len(source)))
	at := 0
	within := func(length int) (start, end int) {
		start, end = min(max(from-at, 0), length), min(max(to-at, 0), length)
		at += length
		return start, end
	}
	for pieces := numbers(p.pieces); len(pieces) > 0 && at < to; {
		own := pieces.bytes(pieces.next())
		start, end := within(len(own))
		out.Write(own[start:end])
		offset := pieces.next()
		start, end = within(pieces.next())
		out.WriteString(source[offset+start : offset+end])
	}
	return out.String()
}
