package grep

import (
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// needle is plain text that a match must hold. Go's regular expressions read
// tens of megabytes a second, and a search for one byte reads gigabytes, so the
// expression runs only on the lines that have a needle.
type needle struct {
	text string
	// folds lets ASCII letters match in either case.
	folds bool
	// rare is the place of the byte that is looked for.
	rare int
}

const (
	// commonBytes are those of prose, commonest first.
	commonBytes = " etaoinsrlcdhupm\nfg.-/by`w,vk"
	maxNeedles  = 16
)

func newNeedle(text string, folds bool) needle {
	if folds {
		text = strings.ToLower(text)
	}
	rarity := func(c byte) int {
		if c >= 0xC0 { // shared by a whole script
			return -1
		} else if i := strings.IndexByte(commonBytes, c); i >= 0 {
			return i
		}
		return len(commonBytes)
	}
	n := needle{text: text, folds: folds}
	for i := range len(text) {
		if rarity(text[i]) > rarity(text[n.rare]) {
			n.rare = i
		}
	}
	return n
}

// needlesOf returns texts of which every match has at least one, or nil.
func needlesOf(re *syntax.Regexp) (found []needle) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []needle{newNeedle(string(re.Rune), false)}
		}
		for run := range strings.FieldsFuncSeq(string(re.Rune), foldsBeyondASCII) {
			found = longer(found, []needle{newNeedle(run, true)})
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			found = longer(found, needlesOf(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			more := needlesOf(sub)
			found = append(found, more...)
			if more == nil || len(found) > maxNeedles {
				return nil
			}
		}
	default:
	}
	return found
}

// foldsBeyondASCII is also true of k and s, which match the Kelvin sign and the long s.
func foldsBeyondASCII(r rune) bool {
	other := unicode.SimpleFold(r)
	return other != r && max(r, other, unicode.SimpleFold(other)) >= utf8.RuneSelf
}

// longer returns the set whose shortest needle is the longer.
func longer(a, b []needle) []needle {
	shortest := func(set []needle) (length int) {
		for i, n := range set {
			if i == 0 || len(n.text) < length {
				length = len(n.text)
			}
		}
		return length
	}
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}

// search is a needle on its way through a text.
type search struct {
	needle
	haystack string
	// ahead holds where the rare byte next stands in each case, and found the last answer.
	ahead [2]int
	found int
}

func (n needle) in(text string) *search {
	return &search{needle: n, haystack: text, ahead: [2]int{-1, -1}, found: -1}
}

// next returns the first place of the needle at or after from, or -1. from never goes back.
func (s *search) next(from int) int {
	if s.found >= from {
		return s.found
	}
	c := s.text[s.rare]
	for ; from+len(s.text) <= len(s.haystack); from++ {
		at := s.seek(0, c, from+s.rare)
		if s.folds && 'a' <= c && c <= 'z' {
			at = min(at, s.seek(1, c-'a'+'A', from+s.rare))
		}
		from = at - s.rare
		if from+len(s.text) > len(s.haystack) {
			break
		}
		if there := s.haystack[from : from+len(s.text)]; there == s.text || s.folds && strings.EqualFold(there, s.text) {
			s.found = from
			return from
		}
	}
	s.haystack = ""
	return -1
}

func (s *search) seek(slot int, c byte, from int) int {
	if s.ahead[slot] < from {
		if i := strings.IndexByte(s.haystack[from:], c); i >= 0 {
			s.ahead[slot] = from + i
		} else {
			s.ahead[slot] = len(s.haystack)
		}
	}
	return s.ahead[slot]
}

func earliest(searches []*search, from int) int {
	first := -1
	for _, s := range searches {
		if at := s.next(from); at >= 0 && (first < 0 || at < first) {
			first = at
		}
	}
	return first
}
