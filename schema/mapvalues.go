package schema

import (
	"slices"

	"github.com/galley-cms/galley/schema/value"
)

// Mapper returns what should stand in place of v, the value of field f at path.
type Mapper func(path string, f *Field, v any) (any, error)

// MapValues returns data with fn applied to each value of the given types, at
// any depth of repeaters and blocks. It passes over nulls and over rows and
// blocks that do not fit the schema, and stops at fn's first error. A multiple
// reference is one value. The result may share memory with data, which is not changed.
func (c *Collection) MapValues(data value.Object, blockTypes BlockTypes, fn Mapper, types ...FieldType) (value.Object, error) {
	return mapping{blockTypes, fn, types}.object("", c.Fields, data)
}

type mapping struct {
	blockTypes BlockTypes
	fn         Mapper
	types      []FieldType
}

func (m mapping) object(path string, fields []Field, data value.Object) (value.Object, error) {
	copied := false
	for i, member := range data {
		f := fieldNamed(fields, member.Key)
		if f == nil || member.Value == nil {
			continue
		}
		visit := m.items
		if slices.Contains(m.types, f.Type) {
			visit = m.fn
		} else if f.Type != TypeRepeater && f.Type != TypeBlocks {
			continue
		}
		mapped, err := visit(keyPath(path, f.Slug), f, member.Value)
		if err != nil {
			return nil, err
		}
		if !copied {
			data, copied = slices.Clone(data), true
		}
		data[i].Value = mapped
	}
	return data, nil
}

func (m mapping) items(path string, f *Field, v any) (any, error) {
	items, ok := v.([]any)
	if !ok {
		return v, nil
	}
	items = slices.Clone(items)
	for i, item := range items {
		if object, ok := item.(value.Object); ok {
			var err error
			items[i], err = m.object(itemPath(path, i), m.itemFields(f, object), object)
			if err != nil {
				return nil, err
			}
		}
	}
	return items, nil
}

func (m mapping) itemFields(f *Field, item value.Object) []Field {
	if f.Type == TypeRepeater {
		return f.RowFields()
	}
	if blockType := m.blockTypes(item.String(blockTypeKey)); blockType != nil {
		if version := blockType.Version(versionOf(item, blockType.ActiveVersion())); version != nil {
			return version.Fields
		}
	}
	return nil
}
