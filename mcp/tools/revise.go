package tools

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
)

// WriteRevised calls a write tool with the arguments that revise makes of the
// site as it is at the moment of commit, so that no other write comes between.
// The tool checks the caller against proposed first, and must have no slow work.
func (b *Builder) WriteRevised(ctx context.Context, caller *access.Caller, tool string, proposed []byte, revise func(*core.View) ([]byte, error)) (*core.Change, error) {
	stage, request := b.steps[tool], core.Request{Caller: caller, Tool: tool}
	if stage == nil {
		return nil, fault.New(fault.NotFound, "There is no write tool named %.80q.", tool)
	}
	if _, err := stage(ctx, request, proposed); err != nil {
		return nil, err
	}
	_, change, err := core.Write(ctx, b.site, request, func(tx *core.Tx) (core.Reply[jsontext.Value], error) {
		arguments, err := revise(&tx.View)
		if err != nil {
			return nil, err
		}
		plan, err := stage(ctx, request, arguments)
		if err != nil {
			return nil, err
		}
		return plan(tx)
	})
	return change, err
}
