package entries

import (
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// convertedTypes are the types whose stored values differ from their data.
var convertedTypes = []schema.FieldType{schema.TypePortableText, schema.TypeReference, schema.TypeImage, schema.TypeFile}

// presented returns a stored value of one of convertedTypes in the form that tools return.
func (p presenter) presented(f *schema.Field, v any, locale string) any {
	if f.Type == schema.TypeReference {
		ids, _ := eachReference(v, func(ref string) (string, error) { return p.referenceID(f, ref, locale), nil }) // this cannot fail
		return ids
	}
	if f.Type != schema.TypePortableText {
		return mediaValue(p.Snapshot, v)
	}
	markdown, isText := v.(string)
	if !isText || p.Markdown {
		return v
	}
	blocks, known := p.converted[markdown]
	if !known {
		blocks = portableText(p.Snapshot, markdown)
	}
	if p.converted != nil {
		p.converted[markdown] = blocks
	}
	return blocks
}

// valueWriter turns what a caller sends into what the file of one entry holds.
type valueWriter struct {
	tx           *core.Tx
	collection   *schema.Collection
	path, locale string
}

func (e *editing) values() valueWriter {
	return valueWriter{e.tx, e.collection, e.path, e.place.Locale}
}

// toStored converts a patch of data to stored values.
func (w valueWriter) toStored(patch, existing value.Object, done conversions) (stored value.Object, issues []schema.Issue) {
	sent := value.NewIndex(patch)
	existing = slices.DeleteFunc(slices.Clone(existing), func(m value.Member) bool { return !sent.Has(m.Key) })
	previous := map[string]any{}
	// nested are the stored values inside rows and blocks, and nestedData the slug and the data of each.
	var nested, nestedData []any
	_, _ = w.collection.MapValues(existing, w.tx.BlockType, func(path string, f *schema.Field, v any) (any, error) {
		previous[path] = v
		if path != f.Slug {
			nested, nestedData = append(nested, v), append(nestedData, []any{f.Slug, presenter{View: &w.tx.View}.presented(f, v, w.locale)})
		}
		return v, nil
	}, convertedTypes...)
	earlier := value.NewItems(nestedData)
	// The mappers note their faults and go on, so that all are told at once.
	stored, _ = w.collection.MapValues(patch, w.tx.BlockType, func(path string, f *schema.Field, v any) (any, error) {
		if value.Equal(v, previous[path]) {
			return v, nil
		}
		// A row or block that has only moved keeps its bytes.
		if at := earlier.Find([]any{f.Slug, v}); at >= 0 && path != f.Slug {
			return nested[at], nil
		}
		converted, code, err := w.storedForm(f, v, previous[path], done)
		if err != nil {
			issues = append(issues, schema.Issue{Path: path, Code: code, Message: path + ": " + err.Error() + "."})
			return v, nil
		}
		return converted, nil
	}, convertedTypes...)
	return stored, issues
}

func (w valueWriter) storedForm(f *schema.Field, v, previous any, done conversions) (stored any, code schema.IssueCode, err error) {
	switch blocks, isBlocks := v.([]any); {
	case f.Type == schema.TypeReference:
		stored, err = w.storedReferences(f, v, previous)
		return stored, schema.IssueReferenceNotFound, err
	case f.Type != schema.TypePortableText:
		stored, err = w.storedMedia(f, v, previous)
	case isBlocks:
		markdown, _ := previous.(string)
		stored, err = w.markdown(blocks, done.of(blocks, markdown))
	default:
		stored = v
	}
	return stored, schema.IssueInvalidValue, err
}
