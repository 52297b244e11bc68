package index

import "encoding/binary"

// numbers is a run of unsigned varints, consumed as it is read.
type numbers []byte

func (n *numbers) add(number int) { *n = binary.AppendUvarint(*n, uint64(number)) }

func (n *numbers) next() int {
	number, size := binary.Uvarint(*n)
	*n = (*n)[size:]
	return int(number)
}

func (n *numbers) bytes(count int) numbers {
	taken := (*n)[:count]
	*n = (*n)[count:]
	return taken
}

// appendTo decodes all the numbers.
func (n numbers) appendTo(list []uint32) []uint32 {
	var number, shift uint32
	for _, b := range n {
		number |= uint32(b&0x7f) << (shift & 31)
		if b < 0x80 {
			list, number, shift = append(list, number), 0, 0
		} else {
			shift += 7
		}
	}
	return list
}

// exact returns a copy without spare capacity, for what is kept long.
func exact[S ~[]E, E any](s S) S { return append(make(S, 0, len(s)), s...) }
