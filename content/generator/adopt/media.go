package adopt

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

const imageExtensions = `\.(?i:png|jpe?g|gif|webp|avif|svg)`

var (
	imageName    = regexp.MustCompile(imageExtensions + `$`)
	imageMention = regexp.MustCompile(imageExtensions + `\b`)
)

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
	for _, at := range imageMention.FindAllStringIndex(text, -1) {
		references = append(references, text[strings.LastIndexAny(text[:at[0]], " \t\n\"'(<[=},")+1:at[1]])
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
	texts := g.texts(f.Slug)
	if f.Type != schema.TypeString || slices.ContainsFunc(texts, func(text string) bool { return !imageName.MatchString(text) }) {
		return false
	}
	inLibrary := 0
	for _, document := range g.documents {
		if reference := document.Fields.String(f.Slug); reference != "" {
			if habit, leads := s.habitOf(document.file, reference, s.Media); leads && habit.Relative == s.References.Relative {
				inLibrary++
			}
		}
	}
	return 2*inLibrary > len(texts)
}
