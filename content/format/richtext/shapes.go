package richtext

import (
	"slices"

	"github.com/galley-cms/galley/schema/value"
)

// The values of _type that have a form in Markdown.
const (
	typeBlock    = "block"
	typeSpan     = "span"
	typeLink     = "link"
	typeImage    = "image"
	typeCode     = "code"
	typeTable    = "table"
	typeRow      = "tableRow"
	typeCell     = "tableCell"
	typeBreak    = "break"
	typeHTML     = "htmlBlock"
	typeMarkdown = "markdown"
)

const (
	styleNormal = "normal"
	styleQuote  = "blockquote"

	markStrong = "strong"
	markEm     = "em"
	markStrike = "strike-through"
	markCode   = "code"
)

var (
	headingStyles = []string{"h1", "h2", "h3", "h4", "h5", "h6"}
	emptyList     = any([]any{})
)

func member(key string, v any) value.Member { return value.Member{Key: key, Value: v} }

// newObject leaves the key empty, for assignKeys to fill in.
func newObject(typ any, members ...value.Member) value.Object {
	object := make(value.Object, 0, 2+len(members))
	return append(append(object, member("_type", typ), member("_key", "")), members...)
}

func newTextBlock(style any, markDefs, children []any) value.Object {
	return newObject(typeBlock, member("style", style), member("markDefs", listValue(markDefs)), member("children", orEmptySpan(children)))
}

func newSpan(text string, marks []any) value.Object {
	return newObject(typeSpan, member("text", text), member("marks", listValue(marks)))
}

func newSource(markdown string) value.Object {
	return newObject(typeMarkdown, member("markdown", markdown))
}

func orEmptySpan(children []any) []any {
	if len(children) == 0 {
		return []any{newSpan("", nil)}
	}
	return children
}

func listValue(list []any) any {
	if len(list) == 0 {
		return emptyList
	}
	return list
}

// withText appends an attribute to a new object, unless text is empty.
func withText(object value.Object, key, text string) value.Object {
	if text == "" {
		return object
	}
	return append(object, member(key, text))
}

func typeOf(object value.Object) string { return object.String("_type") }

func sameBlock(a, b value.Object) bool { return value.Equal(a, b) }

// attribute returns the value of key if it is a T.
func attribute[T any](object value.Object, key string) (T, bool) {
	t, ok := object.At(key).(T)
	return t, ok
}

// objectsAt returns the list under key, with nil for each item that is not an object.
func objectsAt(object value.Object, key string) []value.Object {
	list := object.List(key)
	objects := make([]value.Object, len(list))
	for i, item := range list {
		objects[i], _ = item.(value.Object)
	}
	return objects
}

func marksOf(child value.Object) []string {
	var marks []string
	for _, v := range child.List("marks") {
		if mark, ok := v.(string); ok && !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	return marks
}

func imageURL(image value.Object) string {
	return image.Object("asset").String("url")
}

// partsKey names the list that holds the parts of an object, or is "" if it has none.
func partsKey(object value.Object) string {
	switch typeOf(object) {
	case typeBlock:
		return "children"
	case typeTable:
		return "rows"
	case typeRow:
		return "cells"
	case typeCell:
		return "content"
	default:
		return ""
	}
}

func holdsSpans(object value.Object) bool {
	typ := typeOf(object)
	return typ == typeBlock || typ == typeCell
}

// mapList returns object with change applied to each object in the list under key.
func mapList(object value.Object, key string, change func(value.Object) value.Object) value.Object {
	list := slices.Clone(object.List(key))
	if key == "" || len(list) == 0 {
		return object
	}
	for i, item := range list {
		if part, ok := item.(value.Object); ok {
			list[i] = change(part)
		}
	}
	return object.With(key, list)
}
