package shape

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// FromText makes an object for Decode out of arguments that came as text, as
// in a URL, typing each as the struct's field of that name. A list may be
// repeated, comma-separated or JSON. What does not fit is passed on for Decode
// to report.
func (s *Shape) FromText(arguments map[string][]string) []byte {
	if len(arguments) == 0 {
		return nil
	}
	object := append(make([]byte, 0, 128), '{')
	names := make([]string, 0, 8)
	for name := range arguments {
		names = append(names, name)
	}
	slices.Sort(names) // so that the same call gives the same text
	for _, name := range names {
		object = append(appendQuoted(object, name), ':')
		target := &Shape{}
		if i, known := s.record.byName[name]; known {
			target = s.record.fields[i].shape.target()
		}
		object = append(target.appendTexts(object, arguments[name]), ',')
	}
	object[len(object)-1] = '}'
	return object
}

func (s *Shape) appendTexts(dst []byte, texts []string) []byte {
	item := s
	if s.form == formList {
		item = s.inner.target()
	}
	if len(texts) == 1 {
		if s.form != formList || strings.HasPrefix(texts[0], "[") {
			return s.appendText(dst, texts[0])
		}
		texts = strings.FieldsFunc(texts[0], func(r rune) bool { return r == ',' })
	}
	dst = append(dst, '[')
	for i, text := range texts {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = item.appendText(dst, text)
	}
	return append(dst, ']')
}

func (s *Shape) appendText(dst []byte, text string) []byte {
	if s.jsonType != "string" && jsontext.Value(text).IsValid() {
		return append(dst, text...)
	}
	return appendQuoted(dst, text)
}

func appendQuoted(dst []byte, text string) []byte {
	quoted, err := jsontext.AppendQuote(dst, text)
	if err != nil {
		// AppendQuote would mend invalid UTF-8, and so name something else.
		return append(dst, "\"\xff\""...)
	}
	return quoted
}
