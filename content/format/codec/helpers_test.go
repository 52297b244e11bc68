package codec_test

import (
	"flag"
	"os"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// TestMain makes the property tests repeatable; -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// failer is what *testing.T, *testing.B and *rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, path, source string) *codec.Document {
	t.Helper()
	d, err := codec.Parse(path, source)
	if err != nil {
		t.Fatalf("Parse: %v\n%s", err, source)
	}
	return d
}

func apply(t failer, d *codec.Document, e codec.Edit) *codec.Document {
	t.Helper()
	next, err := d.Apply(e)
	if err != nil {
		t.Fatalf("Apply: %v\nset %s, remove %q in\n%s", err, show(e.Set), e.Remove, d.Source())
	}
	return next
}

// object reads JSON; "" is no object.
func object(t failer, text string) (o value.Object) {
	t.Helper()
	if text == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return o
}

func show(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func wantText(t failer, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

type editCase struct {
	name, before string
	set          string // JSON
	remove       string
	after        string
}

// runEdits applies each case to a file at path, in which "date" holds dates.
func runEdits(t *testing.T, path string, cases []editCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			e := codec.Edit{Set: object(t, c.set), Dates: []string{"date"}}
			if c.remove != "" {
				e.Remove = []string{c.remove}
			}
			wantText(t, apply(t, parse(t, path, c.before), e).Source(), c.after)
		})
	}
}
