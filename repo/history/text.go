package history

import (
	"encoding/binary"
	"unsafe"

	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/textcache"
)

// UseTexts has the Library keep the texts that it reads and writes in a cache.
func (l *Library) UseTexts(cache *textcache.Cache) { l.texts = cache }

// Text is Read for a file that is read as text, and perhaps often.
func (s *State) Text(r *Revision) (string, error) {
	text, _, err := s.ReloadableText(r)
	return text, err
}

// ReloadableText is Text with a function that gives the text again, quickly and on any
// goroutine, so that the caller need not keep it. That is nil if there is no such way.
func (s *State) ReloadableText(r *Revision) (text string, again func() (string, error), err error) {
	if s.library.texts != nil && r.Seq != Uncommitted {
		text, err = s.library.text(r)
		if err != nil || !s.isPointer(r.Path, BytesOf(text)) {
			return text, s.Loader(r), err
		}
	}
	data, err := s.Read(r)
	return textOf(data), nil, err
}

// Loader is that function alone, for a committed revision that is known to be no LFS pointer.
func (s *State) Loader(r *Revision) func() (string, error) {
	l := s.library
	return func() (string, error) { return l.text(r) }
}

// loadedText is kept because it is likely to be asked for again. With many clients, that makes lists a fifth faster.
type loadedText struct {
	blob odb.Hash
	text string
}

func (l *Library) text(r *Revision) (string, error) {
	if data, held := unsavedContent(r); held {
		return textOf(data), nil
	}
	slot := &l.shortTexts[int(binary.LittleEndian.Uint16(r.Blob[:]))%len(l.shortTexts)]
	for _, kept := range [...]*loadedText{slot.Load(), l.longText.Load()} {
		if kept != nil && kept.blob == r.Blob {
			return kept.text, nil
		}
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
	if len(data) > maxShortText {
		slot = &l.longText
	}
	slot.Store(&loadedText{r.Blob, textOf(data)})
	return textOf(data), nil
}

// textOf makes no copy, which is safe because nobody changes a blob's content.
func textOf(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// BytesOf returns a text as the Data of an Edit, without a copy. Nobody may change that.
func BytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
