package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Categories are the values of an entry's category field.
var Categories = []string{"botany", "craft", "food", "history", "letters", "music", "science", "travel"}

const (
	vocabulary = 30_000
	years      = 20
)

var (
	onsets   = strings.Fields("b br ch d f g gl h k l m n p pl r s sh st t tr v w")
	rhymes   = strings.Fields("a an ar e el en i im ir o on or u um")
	firstDay = time.Date(2005, time.January, 1, 0, 0, 0, 0, time.UTC)
)

// Word returns the word of that rank in the vocabulary; the lower the rank, the more common it is.
func Word(rank int) string {
	var word strings.Builder
	syllables := len(onsets) * len(rhymes)
	for rest := rank + syllables; rest > 0; rest /= syllables {
		word.WriteString(onsets[rest%len(onsets)] + rhymes[rest%syllables/len(onsets)])
	}
	return word.String()
}

// Entry is the data of a generated entry.
type Entry struct {
	Title    string `json:"title"`
	Date     string `json:"date"`
	Category string `json:"category"`
	Body     string `json:"body"`
}

// Slug returns the slug of the nth entry.
func Slug(n int) string { return fmt.Sprintf("note-%d", n) }

// Entry returns the nth entry, which depends only on n, the seed and the body size.
func (s Spec) Entry(n int) Entry {
	source := rand.New(rand.NewPCG(s.Seed, uint64(n)))
	w := writer{source, rand.NewZipf(source, 1.07, 2.7, vocabulary-1)}
	return Entry{
		Title: w.phrase(3 + w.IntN(4)), Date: firstDay.AddDate(0, 0, w.IntN(years*365)).Format(time.DateOnly),
		Category: Categories[w.IntN(len(Categories))], Body: w.body(s.Body),
	}
}

// writer draws words as natural text does, by Zipf's law.
type writer struct {
	*rand.Rand
	ranks *rand.Zipf
}

func (w writer) phrase(length int) string {
	words := make([]string, length)
	for i := range words {
		words[i] = Word(int(w.ranks.Uint64()))
	}
	words[0] = strings.ToUpper(words[0][:1]) + words[0][1:]
	return strings.Join(words, " ")
}

// body returns Markdown of size bytes: a heading for every few paragraphs, and a line to a sentence.
func (w writer) body(size int) string {
	var text strings.Builder
	for paragraph := 0; text.Len() < size; paragraph++ {
		if paragraph%3 == 0 {
			text.WriteString("## " + w.phrase(3) + "\n\n")
		}
		for range 2 + w.IntN(4) {
			text.WriteString(w.phrase(6+w.IntN(12)) + ".\n")
		}
		text.WriteString("\n")
	}
	return text.String()[:size-len("a.\n")] + "a.\n"
}
