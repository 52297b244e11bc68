package entries

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

var standardTypes = map[generator.KeyKind]schema.FieldType{
	generator.Text: schema.TypeString, generator.Flag: schema.TypeBoolean, generator.Number: schema.TypeNumber,
	generator.Date: schema.TypeDatetime, generator.List: schema.TypeJSON, generator.Anything: schema.TypeJSON,
}

// withStandardKeys returns the collection with a field for each key of data that it lacks and the generator itself reads.
func withStandardKeys(site *generator.Site, c *schema.Collection, data value.Object) (*schema.Collection, []schema.Issue) {
	var added []schema.Field
	var issues []schema.Issue
	for _, m := range data {
		key, isStandard := site.Key(m.Key)
		if !isStandard || c.Body == "" || c.Field(m.Key) != nil {
			continue
		}
		added = append(added, schema.Field{Slug: m.Key, Type: standardTypes[key.Kind]})
		if kind := value.Kind(m.Value); key.Kind == generator.List && kind != "array" && kind != "string" && m.Value != nil {
			issues = append(issues, issueAt(m.Key, schema.IssueCustom, "must be a list"))
		}
	}
	if added == nil {
		return c, nil
	}
	wider := *c
	wider.Fields = slices.Concat(c.Fields, added)
	return &wider, issues
}

// spelledAsIn gives keys the case that a page has them in, where its generator would take the two for one.
func spelledAsIn(site *generator.Site, existing, data value.Object) value.Object {
	if !site.FoldsKeys {
		return data
	}
	data = slices.Clone(data)
	for i, sent := range data {
		_, isThere := existing.Get(sent.Key)
		at := slices.IndexFunc(existing, func(m value.Member) bool { return strings.EqualFold(m.Key, sent.Key) })
		if !isThere && at >= 0 {
			data[i].Key = existing[at].Key
		}
	}
	return data
}
