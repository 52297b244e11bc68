package zola

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

// spellings are Zola's for the letters and signs of Latin, Greek and Cyrillic text
// that are more than a plain letter with an accent. A hyphen parts words.
var spellings = func() map[rune]string {
	table := map[rune]string{}
	for pair := range strings.FieldsSeq(`
		¢=c- £=ps ¥=y- §=ss ©=-c- ª=a ®=-r- °=deg ²=2 ³=3 µ=u ¶=p ¹=1 º=o ¼=1-4 ½=1-2 ¾=3-4 ×=x
		ß=ss æ=ae ð=d ø=o þ=th đ=d ħ=h ı=i ĳ=ij ĸ=k ŀ=l ł=l ŉ=-n ŋ=ng œ=oe ŧ=t ſ=s
		Ξ=ks α=a β=b γ=g δ=d ε=e ζ=z η=e θ=th ι=i κ=k λ=l μ=m ν=n ξ=x ο=o π=p ρ=r ς=s σ=s τ=t υ=u φ=ph χ=kh ψ=ps ω=o
		Є=e а=a б=b в=v г=g д=d е=e ж=zh з=z и=i к=k л=l м=m н=n о=o п=p р=r с=s т=t у=u ф=f х=kh ц=ts ч=ch ш=sh
		щ=shch ъ=- ы=y ь=- э=e ю=iu я=ia ѐ=ie ё=io ђ=dj ѓ=gj є=ie ѕ=dz і=i ї=yi ј=j љ=lj њ=nj ћ=tsh ќ=kj џ=dzh ґ=g-`) {
		letter, spelling, _ := strings.Cut(pair, "=")
		table[[]rune(letter)[0]] = spelling
	}
	return table
}()

// spell transliterates a character. Those of other scripts, and emoji, are not known.
func spell(r rune) (spelling string, isKnown bool) {
	base := []rune(norm.NFD.String(string(r)))[0]
	for _, form := range []rune{r, unicode.ToLower(r), unicode.ToLower(base)} {
		if spelling, isKnown := spellings[form]; isKnown {
			return spelling, true
		}
	}
	switch {
	case base <= unicode.MaxASCII:
		return string(unicode.ToLower(base)), true
	case r == '\u00ad':
		return "", true
	case r <= unicode.MaxLatin1 || '‐' <= r && r <= '…':
		return "-", true
	}
	return "", false
}

func slugify(text string) (slug string, isKnown bool) {
	var ascii strings.Builder
	for _, r := range text {
		spelling, isKnown := spell(r)
		if !isKnown {
			return "", false
		}
		ascii.WriteString(spelling)
	}
	return generator.Hyphenate(ascii.String()), true
}

func slugifyPath(name, strategy string) (slug string, isKnown bool) {
	switch strategy {
	case "off":
		return name, true
	case "safe":
		return generator.Keep(strings.TrimRight(name, " ."), func(r rune) bool { return !strings.ContainsRune(`<>:"/\|?*`, r) }), true
	}
	return slugify(name)
}

func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	strategy, taken, knowsAll := m.settings.Table("slugify").Text("anchors"), generator.IDs{}, true
	for _, h := range headings {
		if h.ID != "" {
			taken[h.ID] = 0
		}
	}
	anchors := generator.EachAnchor(headings, func(h markup.Heading) string {
		if strategy == "safe" || strategy == "off" {
			return taken.Unique(strings.NewReplacer(" ", "_", "\t", "_").Replace(h.Text))
		}
		slug, isKnown := slugify(h.Text)
		knowsAll = knowsAll && isKnown
		return taken.Unique(slug)
	})
	if !knowsAll {
		return nil
	}
	return anchors
}
