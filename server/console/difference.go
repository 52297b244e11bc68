package console

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

const (
	// maxShortValue is the length up to which values are shown side by side, and not marked up.
	maxShortValue = 60
	maxPictures   = 12
)

// difference is how one value changed.
type difference struct {
	Label string
	// Before and After are set for a short value, and Spans for any other.
	Before, After string
	Spans         []worddiff.Span
	// IsCode asks for a fixed-width face.
	IsCode   bool
	Pictures []picture
}

// picture is an image that came or went.
type picture struct {
	URL, Name string
	Removed   bool
}

// sides are the two states of the site that values are compared in.
type sides struct {
	before, after *snapshot.Snapshot
	// change is the one that after shows, or "".
	change string
}

// difference takes values as text, and JSON for those that are none. c is nil outside an entry.
func (s sides) difference(c *schema.Collection, key, before, after string) difference {
	d := difference{Label: key, IsCode: key == ""}
	if c != nil {
		d.Label = schema.Humanize(strings.TrimPrefix(key, "_"))
		if c.Field(key) != nil {
			d.Label = c.Field(key).DisplayLabel()
		}
	}
	was, now := structured(before), structured(after)
	d.Pictures = s.pictures(addressesIn(was), addressesIn(now))
	before, isCode := readable(was)
	after, isCodeNow := readable(now)
	d.IsCode = d.IsCode || isCode || isCodeNow
	if key != "" && max(len(before), len(after)) <= maxShortValue && !strings.Contains(before+after, "\n") {
		d.Before, d.After = before, after
	} else {
		d.Spans = worddiff.Compare(before, after)
	}
	return d
}

// structured returns the list or object that a text spells, or else the text.
func structured(text string) any {
	var v value.Any
	if (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")) && json.Unmarshal([]byte(text), &v) == nil {
		return v.Value
	}
	return text
}

func readable(v any) (text string, isCode bool) {
	if words := form.New(form.Words, "", "", v); words.Kind == form.Words {
		text, _ = words.Shown() // only JSON can fail
		return text, false
	}
	_, isText := v.(string)
	return form.AsText(v), !isText
}

// addressesIn returns what may name an image, at any depth of a value.
func addressesIn(v any) (addresses []string) {
	switch v := v.(type) {
	case string:
		addresses = append([]string{v}, markup.Images(markup.Dialect{}, v)...)
	case []any:
		for _, item := range v {
			addresses = append(addresses, addressesIn(item)...)
		}
	case value.Object:
		for _, m := range v {
			addresses = append(addresses, addressesIn(m.Value)...)
		}
	}
	return addresses
}

// pictures returns the library's images that only one side names, or whose bytes differ.
func (s sides) pictures(before, after []string) (pictures []picture) {
	was, now := imagesAt(s.before, before), imagesAt(s.after, after)
	add := func(files, others []*media.File, change string, removed bool) {
		for _, f := range files {
			if len(pictures) < maxPictures && !slices.ContainsFunc(others, func(o *media.File) bool { return o.Version() == f.Version() }) {
				pictures = append(pictures, picture{fileURL(f.ID, change), f.Filename(), removed})
			}
		}
	}
	add(was, now, "", true)
	add(now, was, s.change, false)
	return pictures
}

func imagesAt(s *snapshot.Snapshot, addresses []string) (files []*media.File) {
	for _, address := range addresses {
		f := media.Find(s, address)
		if f != nil && strings.HasPrefix(f.MimeType, "image/") && !slices.ContainsFunc(files, func(o *media.File) bool { return o.ID == f.ID }) {
			files = append(files, f)
		}
	}
	return files
}
