package saving

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/schema/value"
)

// imageSettings are {src, alt} in a form, as any image is, and {mediaId, alt} in their tool.
var imageSettings = [][]string{{"logo"}, {"favicon"}, {"seo", "defaultOgImage"}}

func readSettings(v *core.View, target value.Object) (State, error) {
	state, err := reading(settings.Get)(v, target)
	for _, path := range imageSettings {
		image, isSet := at(state.Values, path).(value.Object)
		if !isSet {
			continue
		}
		src := image.String("mediaId")
		if f := media.Find(v.Snapshot, src); f != nil {
			src = f.Reference()
		}
		state.Values = with(state.Values, path, imageValue("src", src, image))
	}
	return state, err
}

func imageValue(key, file string, described value.Object) value.Object {
	image := value.Object{{Key: key, Value: file}}
	if alt := described.String("alt"); alt != "" {
		return image.With("alt", alt)
	}
	return image
}

func settingsArguments(u update) value.Object {
	set, _ := u.removedIn()
	for _, path := range imageSettings {
		if image, isSet := at(set, path).(value.Object); isSet {
			set = with(set, path, imageValue("mediaId", image.String("src"), image))
		}
	}
	return set
}

// removable are the settings that the form may empty. The file's other keys are the site's own.
var removable = []string{"title", "tagline", "url", "logo", "favicon", "postsPerPage", "dateFormat", "timezone"}

func writeSettings(tx *core.Tx, arguments []byte, u update) error {
	in, err := recast[settings.Input](jsontext.Value(arguments))
	if err != nil {
		return err
	}
	_, removed := u.removedIn()
	removed = slices.DeleteFunc(removed, func(key string) bool { return !slices.Contains(removable, key) })
	_, err = settings.UpdateAndRemove(tx, in, removed)
	return err
}
