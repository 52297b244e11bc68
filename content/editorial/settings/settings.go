// Package settings reads and writes a site's own settings, such as its title,
// in a data file that the generator's templates read too.
package settings

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// settings holds images as I. A nil setting is one that is not set.
type settings[I any] struct {
	Title        *string `json:"title,omitzero"`
	Tagline      *string `json:"tagline,omitzero"`
	URL          *string `json:"url,omitzero"`
	Logo         I       `json:"logo,omitzero"`
	Favicon      I       `json:"favicon,omitzero"`
	Staging      *bool   `json:"staging,omitzero"`
	PostsPerPage *int    `json:"postsPerPage,omitzero" min:"1" max:"100"`
	DateFormat   *string `json:"dateFormat,omitzero"`
	Timezone     *string `json:"timezone,omitzero"`
	Social       social  `json:"social,omitzero"`
	SEO          seo[I]  `json:"seo,omitzero"`
}

type social struct {
	Twitter   *string `json:"twitter,omitzero"`
	GitHub    *string `json:"github,omitzero"`
	Facebook  *string `json:"facebook,omitzero"`
	Instagram *string `json:"instagram,omitzero"`
	LinkedIn  *string `json:"linkedin,omitzero"`
	YouTube   *string `json:"youtube,omitzero"`
}

type seo[I any] struct {
	TitleSeparator     *string `json:"titleSeparator,omitzero" max:"10"`
	DefaultOgImage     I       `json:"defaultOgImage,omitzero"`
	RobotsTxt          *string `json:"robotsTxt,omitzero" max:"5000"`
	DisallowAITraining *bool   `json:"disallowAiTraining,omitzero"`
	GoogleVerification *string `json:"googleVerification,omitzero" max:"100"`
	BingVerification   *string `json:"bingVerification,omitzero" max:"100"`
}

// Settings are as tools return them.
type Settings = settings[*Image]

var (
	// groups are the keys that hold further settings.
	groups = []string{"social", "seo"}
	images = []string{"logo", "favicon", "defaultOgImage"}
)

// Path returns the settings file. One that the site has already is used in
// whatever syntax, since a second would hide it from the generator.
func Path(s *snapshot.Snapshot) string {
	stem := s.Config.Folders.Data + "/settings"
	for _, extension := range codec.DataExtensions {
		if s.State.Latest(stem + extension).Exists() {
			return stem + extension
		}
	}
	return stem + ".yaml"
}

func read(s *snapshot.Snapshot) (*codec.Document, error) {
	file := Path(s)
	text, err := snapshot.Text(s.State, s.State.Latest(file))
	if err != nil {
		return nil, err
	}
	doc, err := codec.Parse(file, text)
	return doc, core.Explain(file, err)
}

// Get returns the settings. A key to which the site gives another shape is its
// own, and is left out like those that Galley does not know.
func Get(v *core.View, _ struct{}) (all Settings, err error) {
	doc, err := read(v.Snapshot)
	if err != nil {
		return all, err
	}
	for _, m := range doc.Fields {
		members, isObject := m.Value.(value.Object)
		if !isObject || !slices.Contains(groups, m.Key) {
			if spelling, isScalar := doc.Text(m.Key); !take(v.Snapshot, &all, "", m.Key, m.Value) && isScalar {
				take(v.Snapshot, &all, "", m.Key, spelling) // `title: 1984` is a text
			}
			continue
		}
		for _, member := range members {
			if number, isNumber := member.Value.(value.Number); isNumber {
				member.Value = string(number) // no setting in a group is a number
			}
			take(v.Snapshot, &all, m.Key, member.Key, member.Value)
		}
	}
	return all, nil
}

// take sets one setting, and reports whether its value fits. A number may be in quotes.
func take(s *snapshot.Snapshot, all *Settings, group, key string, v any) bool {
	if slices.Contains(images, key) {
		v = shownImage(s, v)
	}
	setting := value.Object{{Key: key, Value: v}}
	if group != "" {
		setting = value.Object{{Key: group, Value: setting}}
	}
	text, _ := json.Marshal(setting) // a value that was read encodes
	for _, quoted := range [...]bool{false, true} {
		if numbers := json.StringifyNumbers(quoted); json.Unmarshal(text, new(Settings), numbers) == nil {
			return json.Unmarshal(text, all, numbers) == nil
		}
	}
	return false
}
