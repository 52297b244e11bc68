package console

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
	"github.com/galley-cms/galley/server/console/saving"
)

// formTools are what the console's forms and their controls call.
func (c *console) formTools() []*mcp.Tool {
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: "console_save"}, c.save),
		viewTool(c, mcp.Spec{Name: "console_preview"}, preview),
		viewTool(c, mcp.Spec{Name: "console_choices", Role: access.Contributor, ForWriters: true}, choices),
		viewTool(c, mcp.Spec{Name: "console_link_to", Role: access.Contributor}, lookup.LinkTo),
	}
}

// viewTool declares a tool that answers from the person's view of the site.
func viewTool[In, Out any](c *console, spec mcp.Spec, answer func(*core.View, In) (Out, error)) *mcp.Tool {
	spec.ReadOnly = true
	return mcp.Declare(spec, func(_ context.Context, person *access.Caller, in In) (out Out, err error) {
		view, err := c.Site.View(person, "")
		if err != nil {
			return out, err
		}
		return answer(view, in)
	})
}

func (c *console) save(ctx context.Context, person *access.Caller, in saving.Input) (saving.Result, error) {
	result, err := saving.Saver{Site: c.Site, Find: c.find}.Save(ctx, person, in)
	return result, c.forPeople(err, in.Changes())
}

func choices(v *core.View, in lookup.Request) ([]lookup.Choice, error) {
	if in.Source == lookup.PageTrees && !v.Caller.May(access.PagesRead, "") {
		return nil, fault.New(fault.InsufficientPermissions, "Your role may not read page trees.")
	}
	return lookup.Choices(v, in)
}

// current returns what a form of a subject starts from. target is keys and values.
func (v *request) current(subject string, target ...any) (value.Object, error) {
	state, err := saving.Read(v.View, subject, objectOf(target))
	return state.Values, err
}
