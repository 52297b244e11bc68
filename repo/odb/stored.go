package odb

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"math"
	"slices"
)

// writeStored writes chunks as a zlib stream without compression. Each batch
// stores its folders whole, and a zlib.Writer would sum all their bytes again,
// where this sums each chunk once.
func writeStored(out *bytes.Buffer, chunks []*chunk) {
	out.WriteString("\x78\x01")
	checksum := adler32.Checksum(nil)
	for _, c := range chunks {
		for block := range slices.Chunk(c.data, math.MaxUint16) {
			low, high := byte(len(block)), byte(len(block)>>8)
			out.Write([]byte{0, low, high, ^low, ^high})
			out.Write(block)
		}
		if c.adler.Load() == 0 {
			c.adler.Store(adler32.Checksum(c.data))
		}
		checksum = joinAdler(checksum, c.adler.Load(), len(c.data))
	}
	out.WriteString("\x01\x00\x00\xff\xff") // the last block, which is empty
	out.Write(binary.BigEndian.AppendUint32(out.AvailableBuffer(), checksum))
}

// joinAdler returns the Adler-32 of two texts, from theirs and the length of the second.
func joinAdler(first, second uint32, length int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1 // the sum of the first's bytes
	low := (carried + uint64(second&0xffff)) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + carried*uint64(length)) % modulus
	return uint32(high<<16 | low)
}
