package odb

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
	"github.com/klauspost/compress/zlib"
)

const (
	packHeaderSize = 12
	// minDeltaSize is the size below which a tree is cheaper to store whole.
	minDeltaSize = 256
	// deltaRun is how many deltas build on each other before one skips back to
	// the start of the run, which keeps chains short without a second whole copy.
	deltaRun = 32
	// minCompressSize is the size below which compressing a commit or a tree, which are much ids, saves little.
	minCompressSize = 1024
)

// Packer encodes packs, reusing its buffers. It is for one goroutine.
type Packer struct {
	out     bytes.Buffer
	deflate *zlib.Writer // nil if it does not compress
}

// NewPacker returns a Packer. Without compress it trades size for speed.
func NewPacker(compress bool) *Packer {
	p := &Packer{}
	if compress {
		p.deflate, _ = zlib.NewWriterLevel(&p.out, zlib.BestSpeed) // fails only for an unknown level
	}
	return p
}

// packed is an object that is in the pack being written.
type packed struct {
	hash   Hash
	offset int
	crc    uint32
	tree   *Tree
	anchor *packed // start of its run of deltas; nil if it starts one
	run    int
}

// encode packs objects, each once, storing a tree as a delta where its base
// comes earlier. The data lacks its checksum, and is valid until the next call.
func (p *Packer) encode(objects []Object) (data []byte, all []*packed) {
	size := 0
	for _, o := range objects {
		size += len(o.Data)
	}
	p.out.Reset()
	p.out.Grow(size)
	p.out.WriteString("PACK\x00\x00\x00\x02\x00\x00\x00\x00")
	byHash := make(map[Hash]*packed, len(objects))
	all = make([]*packed, 0, len(objects))
	for _, o := range objects {
		if byHash[o.Hash] == nil {
			entry := p.add(o, byHash[o.Base])
			byHash[o.Hash], all = entry, append(all, entry)
		}
	}
	binary.BigEndian.PutUint32(p.out.Bytes()[packHeaderSize-4:], uint32(len(all)))
	return p.out.Bytes(), all
}

// PassingName is a name for a pack of objects that is known before the pack is.
// Git takes any name, and this one is no checksum's.
func PassingName(objects []Object) string {
	return "pack-" + BlobHash(strconv.AppendInt(objects[len(objects)-1].Hash[:len(Hash{}):len(Hash{})], time.Now().UnixNano(), 10)).String()
}

func (p *Packer) add(o Object, base *packed) *packed {
	entry := &packed{hash: o.Hash, offset: p.out.Len(), tree: o.Tree}
	if base == nil || o.Tree.size < minDeltaSize {
		chunks, size := []*chunk{{data: o.Data}}, len(o.Data)
		if o.Tree != nil {
			chunks, size = o.Tree.chunks, o.Tree.size
		}
		p.writeHeader(o.Type, size)
		p.writeContent(o.Type == plumbing.BlobObject || size >= minCompressSize, chunks...)
	} else {
		anchor := base.anchor
		if anchor == nil {
			anchor = base
		}
		if base.run < deltaRun {
			entry.anchor, entry.run = anchor, base.run+1
		} else {
			base = anchor
		}
		instructions := delta(base.tree, o.Tree)
		p.writeHeader(plumbing.OFSDeltaObject, len(instructions))
		_ = gitbinary.WriteVariableWidthInt(&p.out, int64(entry.offset-base.offset)) // memory cannot fail
		p.writeContent(len(instructions) >= minCompressSize, &chunk{data: instructions})
	}
	entry.crc = crc32.ChecksumIEEE(p.out.Bytes()[entry.offset:])
	return entry
}

func (p *Packer) writeHeader(kind plumbing.ObjectType, size int) {
	first := byte(kind)<<4 | byte(size&0x0f)
	size >>= 4
	if size == 0 {
		p.out.WriteByte(first)
		return
	}
	p.out.Write(binary.AppendUvarint(append(p.out.AvailableBuffer(), first|0x80), uint64(size)))
}

// writeContent cannot fail, since it writes to memory.
func (p *Packer) writeContent(compress bool, chunks ...*chunk) {
	if !compress || p.deflate == nil {
		writeStored(&p.out, chunks)
		return
	}
	p.deflate.Reset(&p.out)
	for _, c := range chunks {
		_, _ = p.deflate.Write(c.data)
	}
	_ = p.deflate.Close()
}

// encodeIndex writes a version 2 index. Packs made here stay far below the
// 2 GiB at which offsets need a second table.
func encodeIndex(all []*packed, packSum Hash) []byte {
	slices.SortFunc(all, func(a, b *packed) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	out := append(make([]byte, 0, indexNamesAt+28*len(all)+40), indexMagic...)
	below := 0
	for first := range 256 {
		for below < len(all) && int(all[below].hash[0]) == first {
			below++
		}
		out = binary.BigEndian.AppendUint32(out, uint32(below))
	}
	for _, e := range all {
		out = append(out, e.hash[:]...)
	}
	for _, e := range all {
		out = binary.BigEndian.AppendUint32(out, e.crc)
	}
	for _, e := range all {
		out = binary.BigEndian.AppendUint32(out, uint32(e.offset))
	}
	out = append(out, packSum[:]...)
	checksum := sha1.Sum(out)
	return append(out, checksum[:]...)
}
