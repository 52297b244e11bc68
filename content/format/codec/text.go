package codec

// Text is a string that need not be in memory, so that a site's size on disk
// is not its size there. The zero Text is "".
type Text struct {
	held string
	// load, if set, returns a longer text, of which this lies between two offsets.
	load       func() (string, error)
	start, end int32
}

// TextOf returns a Text that holds s.
func TextOf(s string) Text { return Text{held: s} }

// Shelve returns a Text that holds s until Release, and then calls load for it.
// A nil load keeps it held.
func Shelve(s string, load func() (string, error)) Text {
	if len(s) > MaxFileBytes {
		load = nil
	}
	return Text{s, load, 0, int32(len(s))}
}

// Release returns the Text without its string, if that can be loaded again.
func (t Text) Release() Text {
	if t.load != nil {
		t.held = ""
	}
	return t
}

// Len is the length of the string.
func (t Text) Len() int {
	if t.load == nil {
		return len(t.held)
	}
	return int(t.end - t.start)
}

func (t Text) isHeld() bool { return len(t.held) == t.Len() }

// Slice returns the part between two offsets.
func (t Text) Slice(from, to int) Text {
	if t.isHeld() {
		t.held = t.held[from:to]
	}
	if t.load != nil {
		t.start, t.end = t.start+int32(from), t.start+int32(to)
	}
	return t
}

// LoadError is the panic of [Text.String] and of a Document's methods when the
// repository can no longer give a text that it gave before. As with a failed
// page of memory, no caller can work around that; the call as a whole fails.
type LoadError struct{ error }

// String returns the string, or panics with a LoadError.
func (t Text) String() string {
	if t.isHeld() {
		return t.held
	}
	whole, err := t.load()
	if err != nil {
		panic(LoadError{err})
	}
	return whole[t.start:t.end]
}

// Equal reports whether two Texts have the same string.
func (t Text) Equal(other Text) bool { return t.Len() == other.Len() && t.String() == other.String() }
