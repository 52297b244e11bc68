package mcp_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/schema/value"
)

type edit struct {
	Find string `json:"find" doc:"Text | to find." min:"1"`
}

type note struct {
	ID    string         `json:"id"`
	Kind  string         `json:"kind,omitzero" enum:"a,b"`
	Rank  value.Opt[int] `json:"rank,omitzero" min:"1" max:"9"`
	Edits []edit         `json:"edits,omitzero"`
}

func echo[T any](ctx context.Context, _ *access.Caller, in T) (T, error) { return in, ctx.Err() }

var saveNote = mcp.Declare(mcp.Spec{
	Name: "note_save", Title: "Save Note", Description: "Saves a note.", Destructive: true,
	Scopes: []access.Scope{access.ContentWrite}, Role: access.Editor,
	Routes: []mcp.Route{{Method: http.MethodPut, Path: "/notes/{id}"}},
}, echo[note])

var toys = mcp.NewCatalogue("Play.", saveNote,
	mcp.Declare(mcp.Spec{Name: "crash", Title: "Crash", Description: "Panics.", ReadOnly: true},
		func(context.Context, *access.Caller, struct{}) ([]string, error) { panic("boom") }))

func caller(role access.Role, scope access.Scope) *access.Caller {
	return &access.Caller{Principal: access.Principal{Name: "bot", Roles: access.Roles{role}}, Scopes: []access.Scope{scope}}
}

func TestArgumentsComeBeforeScopeAndScopeBeforeRole(t *testing.T) {
	for want, c := range map[fault.Code]struct {
		caller          *access.Caller
		tool, arguments string
	}{
		fault.NotFound:                {caller(access.Author, access.MediaRead), "note_eat", `{}`},
		fault.Validation:              {caller(access.Author, access.MediaRead), "note_save", `{}`},
		fault.InsufficientScope:       {caller(access.Author, access.MediaRead), "note_save", `{"id":"a"}`},
		fault.InsufficientPermissions: {caller(access.Author, access.AdminScope), "note_save", `{"id":"a"}`},
	} {
		if _, err := toys.Call(t.Context(), c.caller, c.tool, []byte(c.arguments)); !fault.Is(err, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPrepareAndRunWorkApart(t *testing.T) {
	editor := caller(access.Editor, access.ContentWrite)
	in, err := saveNote.Prepare(editor, []byte(`{"id":"a"}`))
	if err != nil || in.(note).ID != "a" {
		t.Fatalf("prepared %v, %v", in, err)
	}
	if out, err := saveNote.Run(t.Context(), editor, in); err != nil || out.(note).ID != "a" {
		t.Errorf("ran to %v, %v", out, err)
	}
}

func TestPanicBecomesAnErrorWithItsStack(t *testing.T) {
	_, err := toys.Call(t.Context(), access.Owner("pat", true), "crash", nil)
	if err == nil || !strings.Contains(err.Error(), "boom") || !strings.Contains(err.Error(), "catalogue_test.go") {
		t.Errorf("got %v", err)
	}
}

func TestSenselessDeclarationsPanic(t *testing.T) {
	routed := func(name, path string) *mcp.Tool {
		return mcp.Declare(mcp.Spec{Name: name, Routes: []mcp.Route{{Method: http.MethodPut, Path: path}}}, echo[note])
	}
	for name, declare := range map[string]func(){
		"name":          func() { routed("a b", "/a") },
		"path":          func() { routed("a", "a/:id") },
		"path argument": func() { routed("a", "/a/{slug}") },
		"input":         func() { mcp.Declare(mcp.Spec{Name: "a"}, echo[string]) },
		"pointer input": func() { mcp.Declare(mcp.Spec{Name: "a"}, echo[*note]) },
		"same name":     func() { mcp.NewCatalogue("", saveNote, routed("note_save", "/a")) },
		"same route":    func() { mcp.NewCatalogue("", saveNote, routed("a", "/notes/{kind}")) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			declare()
		})
	}
}

func TestSchemasSuitEveryClient(t *testing.T) { mcptest.CheckCatalogue(t, toys) }

func TestReference(t *testing.T) {
	want := strings.ReplaceAll(`| Other | [note_save](#note_save), [crash](#crash) |

## Other tools

### note_save

Saves a note.

Writes, destructively. Scope: 'content:write'. Role: editor. 'PUT /notes/{id}'.
Returns 'id', 'kind', 'rank', 'edits'.

| Argument | Type | |
|---|---|---|
| **'id'** | string |  |
| 'kind' | 'a', 'b' |  |
| 'rank' | integer (1 to 9), or null |  |
| 'edits' | list of object |  |
| **'edits[].find'** | string (length 1 or more) | Text \| to find. |

### crash

Panics.

Reads. Scope: any. Role: subscriber.
`, "'", "`")
	if got := toys.Reference(); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}
