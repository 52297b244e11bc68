package form_test

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

func object(t *testing.T, text string) (parsed value.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestControlsOfAJSONSchema(t *testing.T) {
	rules := object(t, `{"required": ["done"], "properties": {
		"body": {"type": "string"}, "name": {"type": ["string", "null"], "maxLength": 9, "default": "usual"},
		"done": {"type": "boolean"}, "seen": {"type": "boolean"}, "place": {"type": "object", "properties": {}}, "count": {"type": "integer"}}}`)
	describe := func(data any) (text string) {
		for _, c := range form.Properties(rules, data) {
			text += fmt.Sprintf("%s %v", c.Kind, c.Value)
			if c.Optional {
				text += " optional"
			}
			text += ", "
		}
		return text
	}
	if got, want := describe(nil), "text <nil>, line usual, boolean <nil>, flag <nil>, object <nil> optional, number <nil>, "; got != want {
		t.Errorf("a new document has %s", got)
	}
	stored := object(t, `{"seen": false, "count": "many", "other": true}`)
	if got, want := describe(stored), "text <nil>, line <nil>, boolean <nil>, flag false, object <nil> optional, json many, boolean true, "; got != want {
		t.Errorf("a stored document has %s", got)
	}
}
