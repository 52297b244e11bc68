package adopt

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

var imageExtensions = strings.Fields(".png .jpg .jpeg .gif .webp .avif .svg")

func isImage(name string) bool {
	return slices.Contains(imageExtensions, strings.ToLower(path.Ext(name)))
}

// mediaHabit is a folder of images, and how pages refer to what is in it.
type mediaHabit struct {
	folder string
	config.Media
}

// habitOf says how a page's reference leads into folder, if it does.
func (s *site) habitOf(page, reference, folder string) (mediaHabit, bool) {
	habit := mediaHabit{folder: folder}
	if beside := path.Join(path.Dir(page), reference); reference[0] != '/' && s.Paths.Has(beside) {
		habit.Relative = true
		return habit, generator.Within(folder, beside)
	}
	if !strings.ContainsRune("/@~", rune(reference[0])) || strings.HasPrefix(reference, "//") {
		return habit, false
	}
	for at, r := range reference {
		if r == '/' && s.Paths.Has(folder+reference[at:]) {
			habit.Prefix = reference[:at+1]
			return habit, true
		}
	}
	return habit, false
}

// imagesIn returns the names of images in a text, wherever they stand.
func imagesIn(text string) (references []string) {
	isInWord := func(r rune) bool {
		return r <= unicode.MaxASCII && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r))
	}
	for rest := text; strings.Contains(rest, "."); {
		dot := len(text) - len(rest) + strings.IndexByte(rest, '.')
		rest = strings.TrimLeftFunc(text[dot+1:], isInWord)
		if end := len(text) - len(rest); isImage(text[dot:end]) {
			references = append(references, text[strings.LastIndexAny(text[:dot], " \t\n\"'(<[=},")+1:end])
		}
	}
	return references
}

// learnMediaHabit goes by what a sample of the pages do, unless a setting has spoken.
func (s *site) learnMediaHabit(groups []*group) {
	const samplePerGroup = 100
	if s.mediaDeclared {
		return
	}
	folders := append([]string{s.Media}, s.OtherMedia...)
	votes, best := map[mediaHabit]int{}, mediaHabit{s.Media, s.References}
	for _, g := range groups {
		for i := 0; i < len(g.documents); i += 1 + len(g.documents)/samplePerGroup {
			for _, reference := range imagesIn(g.documents[i].Source()) {
				for _, folder := range folders {
					if habit, leads := s.habitOf(g.documents[i].file, reference, folder); leads {
						votes[habit]++
						if votes[habit] > votes[best] {
							best = habit
						}
						break
					}
				}
			}
		}
	}
	s.Media, s.References = best.folder, best.Media
}

// isImageField reports whether a field holds only images, most of them in the media folder.
func (s *site) isImageField(g *group, f *schema.Field) bool {
	if f.Type != schema.TypeString {
		return false
	}
	images, inLibrary := 0, 0
	for _, document := range g.documents {
		reference := document.Fields.String(f.Slug)
		if reference == "" {
			continue
		}
		if !isImage(reference) {
			return false
		}
		images++
		if habit, leads := s.habitOf(document.file, reference, s.Media); leads && habit.Relative == s.References.Relative {
			inLibrary++
		}
	}
	return 2*inLibrary > images
}
