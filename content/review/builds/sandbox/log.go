package sandbox

import (
	"fmt"
	"strings"
)

// keptBytes is how much is kept of each end of a command's output.
const keptBytes = 128 << 10

// boundedLog keeps the start and the end of what is written to it.
type boundedLog struct {
	head, tail   []byte
	total, limit int64
	// overflow is called for each write past the limit.
	overflow func()
}

func (l *boundedLog) Write(data []byte) (int, error) {
	l.total += int64(len(data))
	if l.total > l.limit {
		l.overflow()
	}
	forHead := min(len(data), keptBytes-len(l.head))
	l.head, l.tail = append(l.head, data[:forHead]...), append(l.tail, data[forHead:]...)
	if len(l.tail) > 2*keptBytes {
		l.tail = append(l.tail[:0], l.tail[len(l.tail)-keptBytes:]...)
	}
	return len(data), nil
}

func (l *boundedLog) String() string {
	head, tail := string(l.head), string(l.tail)
	if leftOut := l.total - int64(len(head)+len(tail)); leftOut > 0 {
		// Cut at whole lines, so that no part of a secret is left where it cannot be recognised.
		head = head[:strings.LastIndexByte(head, '\n')+1] + fmt.Sprintf("[%d bytes left out]\n", leftOut)
		_, tail, _ = strings.Cut(tail, "\n")
	}
	return strings.ToValidUTF8(head+tail, "\uFFFD")
}
