package entries

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// An image or file field stores an address, or an object with that as src and
// what the entry says of the file itself, such as alt.

// MediaAddress returns the address or id in the stored value of such a field.
func MediaAddress(stored any) string {
	if object, isObject := stored.(value.Object); isObject {
		return cmp.Or(object.String("src"), object.String("id"))
	}
	address, _ := stored.(string)
	return address
}

// mediaValue fills out a stored value. One outside the media library stays as it is.
func mediaValue(s *snapshot.Snapshot, stored any) any {
	file := media.Find(s, MediaAddress(stored))
	if file == nil {
		return stored
	}
	filled := file.Value("")
	own, _ := stored.(value.Object)
	for _, m := range own {
		if m.Key != "src" && m.Key != "id" {
			filled = filled.With(m.Key, m.Value)
		}
	}
	return filled
}

// libraryKeys describe the file, and are the library's to say.
var libraryKeys = []string{"id", "provider", "src", "url", "filename", "mimeType", "size", "width", "height", "blurhash", "dominantColor", "meta"}

func errNoMedia(name string) error {
	return fmt.Errorf("no media %.200q; upload it with media_upload, or give an id from media_list", name)
}

// storedMedia converts an id, an address or a filled-out value to what a file holds.
func (w valueWriter) storedMedia(f *schema.Field, v, previous any) (any, error) {
	if v == "" {
		return v, nil
	}
	sent, _ := v.(value.Object)
	name := cmp.Or(sent.String("id"), MediaAddress(v))
	file, had := media.Find(w.tx.Snapshot, name), media.Find(w.tx.Snapshot, MediaAddress(previous))
	if had != nil && name == had.ID && sent.String("src") != "" && sent.String("src") != had.Reference() { // only src was changed
		name, sent = sent.String("src"), sent.Without("id")
		file, v = media.Find(w.tx.Snapshot, name), sent
	}
	switch {
	case file == nil && (w.isAddress(MediaAddress(v)) || MediaAddress(v) == MediaAddress(previous)):
		return v, nil
	case file == nil:
		return nil, errNoMedia(name)
	case !f.AllowsMimeType(file.MimeType):
		return nil, fmt.Errorf("%s is of type %s, and the field takes %s", file.Reference(), file.MimeType, strings.Join(f.Rules().AllowedMimeTypes, ", "))
	}
	stored := value.Object{{Key: "src", Value: w.referenceTo(file, MediaAddress(previous))}}
	own, _ := previous.(value.Object)
	// A value that was read and sent back repeats the library's alt and caption, which must not stick to the entry.
	_, wasRead := sent.Get("meta")
	library := file.Value("")
	for _, m := range sent {
		_, isOwn := own.Get(m.Key)
		if said, _ := library.Get(m.Key); m.Value != nil && m.Key != "src" && m.Key != "id" &&
			(isOwn || (!slices.Contains(libraryKeys, m.Key) && (!wasRead || !value.Equal(said, m.Value)))) {
			stored = append(stored, m)
		}
	}
	if len(stored) == 1 {
		return stored[0].Value, nil
	}
	return stored, nil
}

// referenceTo returns how the entry names a file: as it did, if it did.
func (w valueWriter) referenceTo(file *media.File, had string) string {
	if same := media.Find(w.tx.Snapshot, had); same != nil && same.ID == file.ID {
		return had
	}
	return file.ReferenceIn(w.tx.Snapshot, w.path)
}

// isAddress reports whether name leads somewhere outside the media library: to
// another site, or to a file beside the entry or among the site's assets.
func (w valueWriter) isAddress(name string) bool {
	if strings.HasPrefix(name, "https://") || strings.HasPrefix(name, "http://") {
		return schema.IsLink(name)
	}
	return slices.ContainsFunc(append(media.AssetFolders("."), path.Dir(w.path)), func(folder string) bool {
		return w.tx.State.Latest(path.Join(folder, name)).Exists()
	})
}
