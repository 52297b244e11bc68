package odb

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"math"
)

// writeStored writes chunks as a zlib stream without compression. Each batch
// stores its folders whole, and a zlib.Writer would sum all their bytes again,
// where this sums each chunk once.
func writeStored(out *bytes.Buffer, chunks []*chunk) {
	out.WriteString("\x78\x01")
	left := 0
	for _, c := range chunks {
		left += len(c.data)
	}
	room, checksum := startBlock(out, left), adler32.Checksum(nil)
	for _, c := range chunks {
		for data := c.data; len(data) > 0; {
			if room == 0 {
				room = startBlock(out, left)
			}
			n := min(room, len(data))
			out.Write(data[:n])
			data, room, left = data[n:], room-n, left-n
		}
		if c.adler.Load() == 0 {
			c.adler.Store(adler32.Checksum(c.data))
		}
		checksum = joinAdler(checksum, c.adler.Load(), len(c.data))
	}
	out.Write(binary.BigEndian.AppendUint32(out.AvailableBuffer(), checksum))
}

// startBlock begins a block for as many of the bytes left as one holds, and returns how many.
func startBlock(out *bytes.Buffer, left int) int {
	size, isLast := min(left, math.MaxUint16), byte(0)
	if size == left {
		isLast = 1
	}
	header := binary.LittleEndian.AppendUint16(append(out.AvailableBuffer(), isLast), uint16(size))
	out.Write(binary.LittleEndian.AppendUint16(header, ^uint16(size)))
	return size
}

// joinAdler returns the Adler-32 of two texts, from theirs and the length of the second.
func joinAdler(first, second uint32, length int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1 // the sum of the first's bytes
	low := (carried + uint64(second&0xffff)) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + carried*uint64(length)) % modulus
	return uint32(high<<16 | low)
}
