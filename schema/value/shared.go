package value

import (
	"hash/maphash"
	"sync/atomic"
)

// lately has one slot for each group of strings, so it is bounded and takes no lock.
var lately [4096]atomic.Value

// Shared returns a string as a value. A short one that was asked for lately takes no more
// memory, which is for the keys, tags and names that most entries of a site repeat.
func Shared(text []byte) any {
	const longest = 32
	if len(text) > longest {
		return string(text)
	}
	slot := &lately[maphash.Bytes(seed, text)%uint64(len(lately))]
	v := slot.Load()
	if v == nil || v.(string) != string(text) {
		v = string(text)
		slot.Store(v)
	}
	return v
}

// SharedString is Shared for where a string is needed.
func SharedString(text []byte) string { return Shared(text).(string) }
