package history

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"

	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/textcache"
)

// UseTexts has the Library keep the texts that it reads and writes in a cache.
func (l *Library) UseTexts(cache *textcache.Cache) { l.texts = cache }

// Text is Read for a file that is read as text, and perhaps often.
func (s *State) Text(r *Revision) (string, error) {
	text, _, err := s.text(r)
	return text, err
}

// ReloadableText is Text with a function that gives the text again, quickly and on any
// goroutine, so that the caller need not keep it. That is nil if there is no such way.
func (s *State) ReloadableText(r *Revision) (text string, again func() (string, error), err error) {
	text, isCached, err := s.text(r)
	if isCached {
		again = s.Loader(r)
	}
	return text, again, err
}

// Loader is that function alone, for a committed revision that is known to be no LFS pointer.
func (s *State) Loader(r *Revision) func() (string, error) {
	l := s.library
	return func() (string, error) { return l.text(r) }
}

func (s *State) text(r *Revision) (text string, isCached bool, err error) {
	if s.library.texts != nil && r.Seq != Uncommitted {
		text, err = s.library.text(r)
		if err != nil || !s.isPointer(r.Path, BytesOf(text)) {
			return text, true, err
		}
	}
	data, err := s.Read(r)
	return textOf(data), false, err
}

func (l *Library) text(r *Revision) (string, error) {
	if data, held := unsavedContent(r); held {
		return textOf(data), nil
	}
	if text, kept := l.lately.get(r.Blob); kept {
		return text, nil
	}
	data := l.texts.Get(r.Blob)
	if data == nil {
		var err error
		data, err = l.readBlob(r.Blob)
		if err != nil {
			return "", err
		}
		l.texts.Put(r.Blob, data)
	}
	l.lately.put(r.Blob, textOf(data))
	return textOf(data), nil
}

// textOf makes no copy, which is safe because nobody changes a blob's content.
func textOf(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// BytesOf returns a text as the Data of an Edit, without a copy. Nobody may change that.
func BytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// recentBytes bounds the texts that stay in memory after use.
const recentBytes = 2 << 20

// recentTexts has one slot for each group of ids, and takes no lock.
type recentTexts struct {
	slots [1024]atomic.Pointer[recentText]
	bytes atomic.Int64
}

type recentText struct {
	blob odb.Hash
	text string
}

func (r *recentTexts) slot(blob odb.Hash) *atomic.Pointer[recentText] {
	return &r.slots[int(binary.LittleEndian.Uint16(blob[:]))%len(r.slots)]
}

func (r *recentTexts) get(blob odb.Hash) (string, bool) {
	if kept := r.slot(blob).Load(); kept != nil && kept.blob == blob {
		return kept.text, true
	}
	return "", false
}

// put always keeps the text, which its caller is about to ask for again.
func (r *recentTexts) put(blob odb.Hash, text string) {
	if r.bytes.Load() > recentBytes {
		for i := range r.slots {
			r.forget(r.slots[i].Swap(nil))
		}
	}
	r.bytes.Add(int64(len(text)))
	r.forget(r.slot(blob).Swap(&recentText{blob, text}))
}

func (r *recentTexts) forget(old *recentText) {
	if old != nil {
		r.bytes.Add(-int64(len(old.text)))
	}
}
