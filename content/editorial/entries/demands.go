package entries

import (
	"slices"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// NewDate is the date of an entry that is made now, in the site's zone.
func NewDate(v *core.View, now time.Time) string {
	zone := time.UTC
	if all, err := settings.Get(v, struct{}{}); err == nil && all.Timezone != nil {
		if named, err := time.LoadLocation(*all.Timezone); err == nil {
			zone = named
		}
	}
	return now.In(zone).Truncate(time.Minute).Format(time.RFC3339)
}

func (e *editing) demands(doc *codec.Document) generator.Demands {
	return e.tx.Generator.Demands(e.page(doc))
}

// asGeneratorReads respells what the generator would misread in doc, which is before with the values of sent.
func (e *editing) asGeneratorReads(doc, before *codec.Document, sent value.Object) *codec.Document {
	if key := e.demands(doc).DateKey; key != "" && sent.Has(key) {
		doc = doc.WithBareDates(key)
	}
	if len(before.Fields) > 0 && e.tx.Generator.PrintsEmptyMatter {
		return doc.WithoutEmptyMatter()
	}
	return doc
}

// checkBuilds refuses a text at which the generator would give up, unless the entry's file has that fault already.
func (e *editing) checkBuilds(doc *codec.Document) error {
	unmet := e.demands(doc).Unmet
	if len(unmet) > 0 && e.file != nil {
		known := e.demands(e.file).Unmet
		unmet = slices.DeleteFunc(unmet, func(issue schema.Issue) bool {
			return slices.ContainsFunc(known, func(old schema.Issue) bool { return old.Message == issue.Message })
		})
	}
	return Invalid(unmet)
}
