// Package threads holds the rules of a review's conversation: where a quoted
// passage is once its text has changed, and how comments cross to a forge and back.
package threads

import (
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/worddiff"
)

// maxContext is how many bytes an anchor keeps on each side of its quote.
const maxContext = 1000

// Text is one of the texts of an item: a field's value, or a whole file, whose Field is "".
type Text struct{ Field, Value string }

// Find anchors a quote in the first text that has it, whatever the spaces and
// line ends between its words. prefix is any text that comes just before it,
// and picks one place among several.
func Find(texts []Text, prefix, quote string) (ledger.Anchor, bool) {
	loosely := func(text string) string {
		words := strings.Fields(strings.ToValidUTF8(text, " "))
		for i := range words {
			words[i] = regexp.QuoteMeta(words[i])
		}
		return strings.Join(words, `\s+`)
	}
	if loosely(quote) == "" {
		return ledger.Anchor{}, false
	}
	for _, before := range []string{loosely(prefix), ""} {
		pattern := regexp.MustCompile(before + `\s*(` + loosely(quote) + `)`)
		for _, text := range texts {
			if at := pattern.FindStringSubmatchIndex(text.Value); at != nil {
				return anchorAt(text, at[2], at[3]), true
			}
		}
	}
	return ledger.Anchor{}, false
}

// anchorAt keeps the rest of the lines that a quote is on.
func anchorAt(text Text, start, end int) ledger.Anchor {
	prefix := text.Value[strings.LastIndexByte(text.Value[:start], '\n')+1 : start]
	suffix, _, _ := strings.Cut(text.Value[end:], "\n")
	return ledger.Anchor{
		Field:  text.Field,
		Prefix: strings.ToValidUTF8(prefix[max(0, len(prefix)-maxContext):], ""),
		Quote:  strings.ToValidUTF8(text.Value[start:end], ""),
		Suffix: strings.ToValidUTF8(suffix[:min(len(suffix), maxContext)], ""),
	}
}

// Follow returns the passage that an anchor's has become. It reports false if that is gone.
func Follow(a ledger.Anchor, texts []Text) (ledger.Anchor, bool) {
	old := a.Prefix + a.Quote + a.Suffix
	own := slices.DeleteFunc(slices.Clone(texts), func(text Text) bool { return text.Field != a.Field })
	if slices.ContainsFunc(own, func(text Text) bool { return hasLines(text.Value, old) }) {
		return a, true
	}
	for _, text := range own {
		now, isAlike := mostAlike(old, text.Value)
		start, end := mapped(old, now, len(a.Prefix), len(a.Prefix)+len(a.Quote))
		if isAlike && strings.TrimSpace(now[start:end]) != "" {
			return anchorAt(Text{a.Field, now}, start, end), true
		}
	}
	return Find(own, a.Prefix, a.Quote)
}

func hasLines(text, lines string) bool { return strings.Contains("\n"+text+"\n", "\n"+lines+"\n") }

// mostAlike returns the run of lines in text that shares the most words with
// old, and whether it shares enough. A text of one line has no other to offer.
func mostAlike(old, text string) (best string, isAlike bool) {
	const enough = 0.4
	lines, height := strings.Split(strings.TrimSuffix(text, "\n"), "\n"), strings.Count(old, "\n")+1
	if len(lines) == 1 && height == 1 && !strings.HasSuffix(text, "\n") {
		return text, true
	}
	wanted, bestScore := wordSet(old), 0.0
	for i := range max(1, len(lines)-height+1) {
		candidate := strings.Join(lines[i:min(len(lines), i+height)], "\n")
		words, shared := wordSet(candidate), 0
		for word := range words {
			if wanted[word] {
				shared++
			}
		}
		if score := 2 * float64(shared) / float64(len(words)+len(wanted)); score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best, bestScore >= enough
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range worddiff.Words(strings.ToLower(text)) {
		if len(word) > 1 || worddiff.IsWordPart(rune(word[0])) {
			set[word] = true
		}
	}
	return set
}

// mapped returns where the bytes from start to end of old are in now. An edit that overlaps them counts whole.
func mapped(old, now string, start, end int) (newStart, newEnd int) {
	oldWords, newWords := worddiff.Words(old), worddiff.Words(now)
	offset := func(words []string, n int) int { return len(strings.Join(words[:n], "")) }
	newStart, newEnd = start, end
	for _, h := range codec.Hunks(oldWords, newWords) {
		from, to := offset(oldWords, h.Start), offset(oldWords, h.End)
		newFrom, newTo := offset(newWords, h.NewStart), offset(newWords, h.NewEnd)
		if to <= start {
			newStart = start - to + newTo
		} else if from <= start {
			newStart = newFrom
		}
		if from < end {
			newEnd = max(end, to) - to + newTo
		}
	}
	return min(newStart, newEnd), newEnd
}

// LineOf returns the line of a file on which a passage starts, or 0.
func LineOf(a ledger.Anchor, file string) int {
	file = strings.ReplaceAll(file, "\r\n", "\n")
	for _, prefix := range []string{a.Prefix, ""} {
		if at := strings.Index(file, prefix+a.Quote); at >= 0 && a.Quote != "" {
			return strings.Count(file[:at+len(prefix)], "\n") + 1
		}
	}
	return 0
}

// AtLine anchors a whole line of a file.
func AtLine(file string, line int) ledger.Anchor {
	lines := strings.Split(strings.ReplaceAll(file, "\r\n", "\n"), "\n")
	if line < 1 || line > len(lines) || strings.TrimSpace(lines[line-1]) == "" {
		return ledger.Anchor{}
	}
	return anchorAt(Text{Value: lines[line-1]}, 0, min(len(lines[line-1]), maxContext))
}
