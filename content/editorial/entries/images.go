package entries

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/richtext"
	"github.com/galley-cms/galley/schema/value"
)

// Markdown names an image by its address alone. Portable Text also has the id
// of one in the media library, as asset._ref.
const refKey = "_ref"

// assetOf returns the asset of an image block, or nil for any other.
func assetOf(block any) value.Object {
	object, _ := block.(value.Object)
	if object.String("_type") != "image" {
		return nil
	}
	return object.Object("asset")
}

func portableText(s *snapshot.Snapshot, markdown string) []any {
	blocks := richtext.ToPortableText(markdown)
	for i, block := range blocks {
		if asset := assetOf(block); asset.String("url") != "" && asset.String(refKey) == "" {
			if file := media.Find(s, asset.String("url")); file != nil {
				blocks[i] = block.(value.Object).With("asset", asset.With(refKey, file.ID))
			}
		}
	}
	return blocks
}

// markdown returns the text for blocks, with the bytes of the previous one wherever they say the same.
func (w valueWriter) markdown(blocks []any, c *conversion) (string, error) {
	blocks = slices.Clone(blocks)
	for i, block := range blocks {
		asset := assetOf(block)
		if asset == nil {
			continue
		}
		stored, err := w.storedAsset(asset, c.written(w.tx.Generator.Dialect(w.path)))
		if err != nil {
			return "", err
		}
		blocks[i] = block.(value.Object).With("asset", stored)
	}
	return c.toMarkdown(blocks)
}

func (w valueWriter) storedAsset(asset value.Object, written map[string]bool) (value.Object, error) {
	ref, url := asset.String(refKey), asset.String("url")
	byRef, byURL := media.Find(w.tx.Snapshot, ref), media.Find(w.tx.Snapshot, url)
	switch {
	case written[ref] && ref != "": // a comment holds it
		return asset, nil
	case byRef == nil && ref != "" && url == "":
		return nil, errNoMedia(ref)
	case byRef == nil && byURL == nil:
		return asset, nil
	}
	// Where the two disagree, the caller has changed the one that the text did not have.
	file := byRef
	if byRef == nil || (url != "" && !written[url] && written[w.addressOf(byRef)]) {
		file = byURL
	}
	if file != nil && (byURL == nil || byURL.ID != file.ID || !written[url]) && !w.namesPartOf(url, file) {
		url = w.addressOf(file)
	}
	return asset.Without(refKey).With("url", url), nil
}

// addressOf returns how the entry's Markdown names a file of the library.
func (w valueWriter) addressOf(file *media.File) string {
	address := file.ReferenceIn(w.tx.Snapshot, w.path)
	if base := w.tx.Site.MediaBase; base != nil {
		return base(&w.tx.View, w.path) + address
	}
	return address
}

// namesPartOf reports whether an address is that of a file, with a fragment.
func (w valueWriter) namesPartOf(url string, file *media.File) bool {
	return strings.HasPrefix(strings.TrimPrefix(url, w.tx.Generator.MediaBase()), file.Reference()+"#")
}
