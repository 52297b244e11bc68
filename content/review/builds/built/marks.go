package built

import (
	"bytes"
	"regexp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/galley-cms/galley/content/format/codec"
)

// FirstMark is the id that [Mark] gives the first difference in a page's content.
const FirstMark = "galley-change"

// word is a word of a page, or the tag of a link or an image.
type word struct {
	key        string
	start, end int
	isTag      bool
	region     region
}

// wordPattern takes each character as a word in the scripts that put no spaces between them.
var wordPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+`)

// wordsOf returns the words of a page, and the region that holds its content.
func wordsOf(page []byte) (words []word, own region) {
	for t := range tokensOf(page) {
		if t.region == content {
			own = content
		}
		takesMarkup := !t.drawn && t.within != atom.Title && t.within != atom.Textarea && t.within != atom.Option
		if t.kind == html.TextToken && takesMarkup {
			for _, at := range wordPattern.FindAllIndex(t.raw, -1) {
				words = append(words, word{string(t.raw[at[0]:at[1]]), t.start + at[0], t.start + at[1], false, t.region})
			}
		} else if t.kind != html.EndTagToken && (t.tag == atom.A || t.tag == atom.Img) {
			afterName := t.start + len("<"+t.tag.String())
			key := "<" + t.get(atom.Href) + t.get(atom.Src) + " " + t.get(atom.Alt)
			words = append(words, word{key, afterName, afterName, true, t.region})
		}
	}
	return words, own
}

// Mark returns a page with the words, links and images marked that another version of it lacks.
// isNew chooses the colour of what was added over that of what was removed.
func Mark(page, other []byte, isNew bool) []byte {
	words, own := wordsOf(page)
	others, _ := wordsOf(other)
	var out bytes.Buffer
	written, anchor := 0, `<span id="`+FirstMark+`" style="scroll-margin-top:40vh"></span>`
	differing := lackedBy(others, words)
	for i := 0; i < len(differing); i++ {
		w := differing[i]
		if w.isTag {
			out.Write(page[written:w.start])
			out.WriteString(" data-galley-mark")
			written = w.start
			continue
		}
		for i+1 < len(differing) && len(bytes.TrimSpace(page[w.end:differing[i+1].start])) == 0 { // one mark for a run
			i++
			w.end = differing[i].end
		}
		out.Write(page[written:w.start])
		if w.region == own {
			out.WriteString(anchor)
			anchor = ""
		}
		if w.end > w.start {
			out.WriteString("<mark data-galley-mark>" + string(page[w.start:w.end]) + "</mark>")
		}
		written = w.end
	}
	out.Write(page[written:])
	fill, line := "#ffd7d5", "#cf222e"
	if isNew {
		fill, line = "#b7f5c4", "#1a7f37"
	}
	out.WriteString("<style>[data-galley-mark]{outline:2px solid " + line + "!important;border-radius:2px}" +
		"mark[data-galley-mark]{background:" + fill + "!important;color:#111!important;outline-width:1px!important}</style>")
	return out.Bytes()
}

// lackedBy returns those of words that others does not have in their place.
// Where others only has more, it gives an empty word, so that both pages open at that place.
func lackedBy(others, words []word) (lacked []word) {
	for _, h := range codec.Hunks(keysOf(others), keysOf(words)) {
		lacked = append(lacked, words[h.NewStart:h.NewEnd]...)
		if h.NewStart == h.NewEnd && h.NewStart > 0 && !words[h.NewStart-1].isTag {
			last := words[h.NewStart-1]
			lacked = append(lacked, word{start: last.end, end: last.end, region: last.region})
		}
	}
	return lacked
}

func keysOf(words []word) (keys []string) {
	for _, w := range words {
		keys = append(keys, w.key)
	}
	return keys
}
