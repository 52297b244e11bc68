package richtext

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/schema/value"
)

// reporter is what testing.T and rapid.T have in common.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

func decodeBlocks(t testing.TB, text string) []any {
	t.Helper()
	var blocks value.Any
	if err := json.Unmarshal([]byte("["+text+"]"), &blocks); err != nil {
		t.Fatalf("bad JSON in the test: %v\n%s", err, text)
	}
	return blocks.Value.([]any)
}

// keysAside drops every key, and puts each mark's definition in place of its name.
// It shares no code with the package, whose own comparison is under test.
func keysAside(v any, defs []any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = keysAside(item, defs)
		}
		return list
	case value.Object:
		if own, ok := v.Get("markDefs"); ok {
			defs, _ = own.([]any)
		}
		object := value.Object{}
		for _, m := range v.Without("_key") {
			stripped := keysAside(m.Value, defs)
			if marks, ok := stripped.([]any); ok && m.Key == "marks" {
				numberMarks(marks, defs)
			}
			object = append(object, value.Member{Key: m.Key, Value: stripped})
		}
		return object
	default:
		return v
	}
}

func numberMarks(marks, defs []any) {
	for i, mark := range marks {
		for position, def := range defs {
			if def, ok := def.(value.Object); ok && mark == def.String("_key") {
				marks[i] = fmt.Sprintf("def %d", position)
			}
		}
	}
}

func show(v any) string {
	text, err := json.Marshal(value.Any{Value: v})
	if err != nil {
		return fmt.Sprint(v)
	}
	return string(text)
}

func wantBlocks(t reporter, markdown string, want []any) {
	t.Helper()
	if got, want := keysAside(ToPortableText(markdown), nil), keysAside(want, nil); !value.Equal(got, want) {
		t.Fatalf("%q reads as\n%s\nwant\n%s", markdown, show(got), show(want))
	}
}

// mustWrite returns the Markdown for blocks, having checked that it reads back as them.
func mustWrite(t reporter, blocks []any, previous string) string {
	t.Helper()
	markdown, err := ToMarkdown(blocks, previous)
	if err != nil {
		t.Fatalf("ToMarkdown: %v", err)
	}
	wantBlocks(t, markdown, blocks)
	return markdown
}

// paragraph returns the JSON of a text block. attributes, if any, end in a comma.
func paragraph(attributes, children string) string {
	return styled("normal", attributes, children)
}

func styled(style, attributes, children string) string {
	return fmt.Sprintf(`{"_type":"block","style":%q,%s"markDefs":[],"children":[%s]}`, style, attributes, children)
}

func linked(markDefs, children string) string {
	return fmt.Sprintf(`{"_type":"block","style":"normal","markDefs":[%s],"children":[%s]}`, markDefs, children)
}

func item(list string, level int, text string) string {
	return paragraph(fmt.Sprintf(`"listItem":%q,"level":%d,`, list, level), span(text))
}

func span(text string, marks ...any) string {
	return fmt.Sprintf(`{"_type":"span","text":%s,"marks":%s}`, show(text), show(marks))
}

func source(markdown string) string {
	return fmt.Sprintf(`{"_type":"markdown","markdown":%s}`, show(markdown))
}
