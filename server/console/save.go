package console

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

func (c *console) editorTools() []*mcp.Tool {
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: "console_save_entry", Role: access.Contributor}, c.saveEntry),
		mcp.Declare(mcp.Spec{Name: "console_preview", ReadOnly: true}, preview),
	}
}

type saveInput struct {
	entries.Target `json:",embed"`
	// Rev is that of the entry as the editor last showed it.
	Rev string `json:"_rev"`
	// Changes are arguments of content_update, and Base the values that they were typed over.
	Changes value.Object `json:"changes"`
	Base    value.Object `json:"base"`
	Publish bool         `json:"publish,omitzero"`
	// Overrule is the _rev at which the person saw the clashes, and chose their own side.
	Overrule string `json:"overrule,omitzero"`
}

type saved struct {
	// Clashes are why nothing was saved.
	Clashes []clash `json:"clashes,omitzero"`
	Rev     string  `json:"_rev"`
	// Merged says that someone else had changed the entry. It is then not
	// published, since the person has not read all that would go live.
	Merged bool         `json:"merged"`
	Change *core.Change `json:"change,omitzero"`
}

// clash is a value that two people changed in ways that do not merge.
type clash struct {
	Path   string `json:"path"`
	Theirs string `json:"theirs"`
}

// saveEntry is content_update for a person who may have been typing for an hour.
func (c *console) saveEntry(ctx context.Context, person *access.Caller, in saveInput) (out saved, err error) {
	as := client{c, ctx, person}
	now, err := as.getEntry(in.Target)
	if err != nil {
		return out, err
	}
	theirs, err := editable(now.Item)
	if err != nil {
		return out, err
	}
	update, clashes := reconcile("", in.Base, in.Changes, theirs)
	if len(clashes) > 0 && in.Overrule != now.Rev {
		return saved{Clashes: clashes, Rev: now.Rev}, nil
	}
	merged := now.Rev != in.Rev || !value.Equal(update, in.Changes)
	update = update.With("collection", in.Collection).With("id", now.Item.ID).With("_rev", now.Rev)
	if in.Publish && !merged {
		update = update.With("status", string(snapshot.StatusPublished))
	}
	out, err = call[saved](as, "content_update", update)
	out.Merged = merged
	return out, err
}

// reconcile returns mine with their changes to the same texts merged in. At the
// top, an object is itself a set of changes. A clash leaves my value.
func reconcile(prefix string, base, mine, theirs value.Object) (merged value.Object, clashes []clash) {
	merged = value.Object{}
	for _, m := range mine {
		was, now := form.At(base, m.Key), form.At(theirs, m.Key)
		if changes, isObject := m.Value.(value.Object); isObject && prefix == "" {
			was, _ := was.(value.Object)
			now, _ := now.(value.Object)
			inner, more := reconcile(m.Key+".", was, changes, now)
			m.Value, clashes = inner, append(clashes, more...)
		} else if both, isClean := mergeValues(was, m.Value, now); isClean {
			m.Value = both
		} else {
			clashes = append(clashes, clash{prefix + m.Key, shown(now)})
		}
		merged = append(merged, m)
	}
	return merged, clashes
}

func mergeValues(base, mine, theirs any) (merged any, isClean bool) {
	if value.Equal(base, theirs) || value.Equal(mine, theirs) {
		return mine, true
	}
	var texts [3]string
	for i, v := range [...]any{base, mine, theirs} {
		texts[i], isClean = v.(string)
		if !isClean {
			return nil, false
		}
	}
	return codec.MergeLines(texts[0], texts[1], texts[2])
}

// shown is a value as a person reads it.
func shown(v any) string {
	if text, isText := v.(string); isText || v == nil {
		return text
	}
	text, _ := form.New(form.Raw, "", "", v).Shown() // a value that was decoded also encodes
	return text
}
