package console

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/documents"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

// subject reads what a form edits, under the names of its tool's arguments. target is JSON.
type subject func(v *core.View, target []byte) (value.Object, error)

// subjects are those of the tools that take no version, and so would let the last save win.
var subjects = map[string]subject{
	"update_document":      reading(documents.Get, ""),
	"settings_update":      reading(settings.Get, ""),
	"media_update":         reading(media.Get, "item"),
	"taxonomy_update_term": reading(taxonomies.GetTerm, "term"),
	"menu_update":          reading(menus.Get, ""),
	"menu_set_items": reading(func(v *core.View, in menus.Target) (value.Object, error) {
		menu, err := menus.Get(v, in)
		return value.Object{{Key: "items", Value: nested(menu.Items, "")}}, err
	}, ""),
}

// reading makes a subject of a read's result, or of one member of it.
func reading[In, Out any](read func(*core.View, In) (Out, error), member string) subject {
	return func(v *core.View, target []byte) (value.Object, error) {
		var in In
		if err := json.Unmarshal(target, &in); err != nil {
			return nil, fault.New(fault.Validation, "target does not name what the form edits. Load the page again.")
		}
		out, err := read(v, in)
		if err != nil {
			return nil, err
		}
		object, err := asValue(out)
		if member != "" {
			object, _ = form.At(object, member).(value.Object)
		}
		return object, err
	}
}

// Seen returns, as JSON, what a form's values are typed over. The view is older
// than any of the page's calls, so a write in between is at worst a needless clash.
func (v *request) Seen(tool, target string) (string, error) {
	seen, err := subjects[tool](v.View, []byte(target))
	if err != nil { // it is newer than the view
		return "{}", nil //nolint:nilerr // then every value clashes
	}
	return form.JSON(seen)
}

type formInput struct {
	Tool    string       `json:"tool"`
	Target  value.Object `json:"target"`
	Changes value.Object `json:"changes"`
	Seen    value.Object `json:"seen"`
}

// outdated are the details of a clash. A save that has seen them overrules it.
type outdated struct {
	Seen string `json:"seen" doc:"JSON."`
}

func (c *console) formTools() []*mcp.Tool {
	return []*mcp.Tool{mcp.Declare(mcp.Spec{Name: "console_save_form"}, c.saveForm)}
}

// saveForm writes a form's changes, merged with what others have saved since it was shown.
func (c *console) saveForm(ctx context.Context, person *access.Caller, in formInput) (out struct {
	Change *core.Change `json:"change,omitzero"`
}, err error,
) {
	read := subjects[in.Tool]
	if read == nil {
		return out, fault.New(fault.Validation, "No form is saved with %.80q.", in.Tool)
	}
	proposed, err := in.arguments(in.Changes)
	if err != nil {
		return out, err
	}
	out.Change, err = c.Builder.WriteRevised(ctx, person, in.Tool, proposed, func(v *core.View) ([]byte, error) {
		target, _ := json.Marshal(in.Target) // it has just been decoded
		now, err := read(v, target)
		if err != nil {
			return nil, err
		}
		merged, clashes := reconcile("", in.Seen, in.Changes, now)
		if len(clashes) > 0 {
			return nil, clashFault(clashes, now)
		}
		return in.arguments(merged)
	})
	return out, err
}

func (in formInput) arguments(changes value.Object) ([]byte, error) {
	if in.Tool == "menu_set_items" {
		var flat []any
		items, _ := form.At(changes, "items").([]any)
		for _, item := range items {
			item, _ := item.(value.Object)
			flat = flatten(flat, item.Without("parentIndex"))
		}
		changes = value.Object{{Key: "items", Value: append([]any{}, flat...)}}
	}
	arguments := slices.Clone(in.Target)
	for _, m := range changes {
		if _, isTarget := in.Target.Get(m.Key); !isTarget {
			arguments = append(arguments, m)
		}
	}
	return json.Marshal(arguments)
}

func clashFault(clashes []clash, now value.Object) error {
	seen, err := form.JSON(now)
	if err != nil {
		return err
	}
	var described []string
	for _, c := range clashes {
		if name := strings.TrimPrefix(c.Path, "data."); strings.HasPrefix(c.Theirs, "[") || strings.HasPrefix(c.Theirs, "{") {
			described = append(described, name)
		} else {
			described = append(described, fmt.Sprintf("%s to “%s”", name, excerpt(c.Theirs)))
		}
	}
	return fault.New(fault.Conflict, "Nothing was saved: while you edited, someone else changed %s. Open this page in another tab to read their version, or save again to replace it with yours.",
		strings.Join(described, " and ")).With(outdated{seen})
}
