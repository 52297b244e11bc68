package settings

import (
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/schema/value"
)

// ImageInput picks an image of the library.
type ImageInput struct {
	MediaID string `json:"mediaId"`
	Alt     string `json:"alt,omitzero"`
}

// Image is a setting that holds an image. If the library does not have it,
// MediaID is what the file says and the rest is left out.
type Image struct {
	ImageInput  `json:",embed"`
	URL         string `json:"url,omitzero"`
	ContentType string `json:"contentType,omitzero"`
	Width       int    `json:"width,omitzero"`
	Height      int    `json:"height,omitzero"`
}

// imageIn reads what a file holds for an image: its address, or {src, alt}.
func imageIn(stored any) (src, alt string) {
	if object, isObject := stored.(value.Object); isObject {
		return object.String("src"), object.String("alt")
	}
	src, _ = stored.(string)
	return src, ""
}

// shownImage returns the members of an Image, or nil.
func shownImage(s *snapshot.Snapshot, stored any) any {
	src, alt := imageIn(stored)
	if src == "" {
		return nil
	}
	shown := value.Object{{Key: "mediaId", Value: src}, {Key: "alt", Value: alt}}
	if f := media.Find(s, src); f != nil {
		width, height := f.Dimensions()
		return shown.With("mediaId", f.ID).With("url", f.URL()).With("contentType", f.MimeType).With("width", value.Int(width)).With("height", value.Int(height))
	}
	return shown
}

// storedImage returns what the file should hold for the members of an
// ImageInput. What it had for the same image keeps its spelling.
func storedImage(s *snapshot.Snapshot, key string, given value.Object, had any) (any, error) {
	src, _ := imageIn(had)
	if id := given.String("mediaId"); id != src || id == "" {
		f := media.Find(s, id)
		if f == nil || !strings.HasPrefix(f.MimeType, "image/") {
			return nil, fault.New(fault.Validation, "%s: the library has no image %.200q. media_list shows what is there.", key, id)
		}
		if before := media.Find(s, src); before == nil || before.ID != f.ID {
			src = f.Reference()
		}
	}
	object, wasObject := had.(value.Object)
	if alt := given.String("alt"); alt != "" {
		return object.With("src", src).With("alt", alt), nil
	} else if wasObject { // the site's templates expect that form
		return object.With("src", src).Without("alt"), nil
	}
	return src, nil
}
