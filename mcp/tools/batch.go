package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/mcp"
)

// step runs a write tool inside another write, with all its own checks.
type step func(ctx context.Context, request core.Request, arguments ...[]byte) (planning[jsontext.Value], error)

func stepOf[In, Out any](tool *mcp.Tool, stage staging[In, Out]) step {
	return func(ctx context.Context, request core.Request, arguments ...[]byte) (planning[jsontext.Value], error) {
		prepared, err := tool.Prepare(request.Caller, arguments...)
		if err != nil {
			return nil, err
		}
		in := prepared.(writeArguments[In])
		if in.Change != "" || in.Message != "" {
			return nil, fault.New(fault.Validation, "Give `change` and `message` to the batch, not to a call in it.")
		}
		plan, err := stage(ctx, request, in.Own)
		return plan.inBatch(), err
	}
}

// inBatch shows the plan's edits to the next step, and encodes its result.
func (plan planning[Out]) inBatch() planning[jsontext.Value] {
	return func(tx *core.Tx) (core.Reply[jsontext.Value], error) {
		reply, err := plan(tx)
		if err == nil {
			err = tx.Follow()
		}
		if err == nil {
			err = tx.Refresh()
		}
		var afterStep *core.View
		if !tx.Rewrites() {
			afterStep = new(tx.View)
		}
		return func(afterAll *core.View) (jsontext.Value, error) {
			out, err := reply(afterAll)
			if err != nil { // a later step has removed what this one made
				if afterStep == nil {
					return omitted, nil
				}
				out, err = reply(afterStep)
			}
			if err != nil {
				return nil, err
			}
			return json.Marshal(out, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		}, err
	}
}

// omitted stands for the result of a call that succeeded, where the reply has no room for it.
var omitted = jsontext.Value(`{"omitted":true}`)

type batchCall struct {
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments" type:"object"`
}

type batchInput struct {
	Calls  []batchCall `json:"calls" min:"1" max:"500"`
	DryRun bool        `json:"dryRun,omitzero" doc:"Return the diff and write nothing."`
	Whole  bool        `json:"whole,omitzero" doc:"Return whole entries, and not brief ones."`
}

type batchResult struct {
	Results []jsontext.Value `json:"results,omitzero" doc:"One for each call."`
	Diff    *string          `json:"diff,omitzero"`
	Held    []buildcode.Code `json:"held,omitempty" doc:"In a dry run, the code that a person would have to allow."`
}

// failedCall is the details of a batch's fault.
type failedCall struct {
	Index   int           `json:"index"`
	Tool    string        `json:"tool"`
	Details fault.Details `json:"details,omitzero"`
}

func declareBatch(b *Builder) {
	commitStaged(b, mcp.Spec{
		Name: "batch", Title: "Write Several Things at Once", Destructive: true, Long: true, Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("POST", "/batch"),
		Description: "Run write tools in order as one commit: all succeed or nothing is written. Each call sees the ones before it. " +
			"Use the _rev that you read before the batch; for an entry that the batch creates, any will do.",
	}, b.stageBatch)
}

func (b *Builder) stageBatch(ctx context.Context, request core.Request, in batchInput) (planning[batchResult], error) {
	plans := make([]planning[jsontext.Value], len(in.Calls))
	for i, call := range in.Calls {
		var err error
		if stage := b.steps[call.Tool]; stage == nil {
			err = fault.New(fault.Validation, "A batch takes these tools: %s.", strings.Join(slices.Sorted(maps.Keys(b.steps)), ", "))
		} else {
			plans[i], err = stage(ctx, request, b.argumentsOf(call, in.Whole)...)
		}
		if err != nil {
			return nil, in.failedAt(i, err)
		}
	}
	return func(tx *core.Tx) (core.Reply[batchResult], error) { return runBatch(tx, in, plans) }, nil
}

// argumentsOf asks a tool that can answer briefly to do so, unless the call or the batch says otherwise.
func (b *Builder) argumentsOf(call batchCall, whole bool) [][]byte {
	var own struct {
		Brief *bool `json:"brief"`
	}
	at := slices.IndexFunc(b.tools, func(tool *mcp.Tool) bool { return tool.Name == call.Tool })
	if whole || !b.tools[at].Input.Has("brief") || json.Unmarshal(call.Arguments, &own) != nil || own.Brief != nil {
		return [][]byte{call.Arguments}
	}
	return [][]byte{call.Arguments, []byte(`{"brief":true}`)}
}

// failedAt says which call a fault is about.
func (in batchInput) failedAt(i int, err error) error {
	failure, is := errors.AsType[*fault.Error](core.Explain("", err))
	if !is {
		return err
	}
	message := fmt.Sprintf("Nothing was written, because call %d (%s) failed: %s", i+1, in.Calls[i].Tool, failure.Message)
	return &fault.Error{Code: failure.Code, Message: message, Details: failedCall{i, in.Calls[i].Tool, failure.Details}}
}

func runBatch(tx *core.Tx, in batchInput, plans []planning[jsontext.Value]) (core.Reply[batchResult], error) {
	replies := make([]core.Reply[jsontext.Value], len(plans))
	for i, plan := range plans {
		var err error
		replies[i], err = plan(tx)
		if err != nil {
			return nil, in.failedAt(i, err)
		}
	}
	if in.DryRun {
		tx.Discard()
		return func(*core.View) (batchResult, error) { return rehearsalOf(tx) }, nil
	}
	return func(v *core.View) (result batchResult, err error) {
		result.Results = make([]jsontext.Value, len(replies))
		var size core.PageSize
		for i, reply := range replies {
			result.Results[i] = omitted
			if size.IsFull() {
				continue
			}
			result.Results[i], err = reply(v)
			if err != nil {
				return result, err
			}
			size += core.PageSize(len(result.Results[i]))
		}
		return result, nil
	}, nil
}

// rehearsalOf says what a discarded write would have done.
func rehearsalOf(tx *core.Tx) (result batchResult, err error) {
	// A dry run must not hand out a signature that no commit records.
	shown := func(file string) bool { return tx.MayReadFile(file) && publishing.PublicName(file) == "" }
	diff, err := core.DiffOf(tx.Start, tx.Snapshot, shown)
	result.Diff = &diff
	if err == nil && (tx.Reviewed() || !tx.Site.WritesDirectly(tx.Caller)) {
		result.Held, err = buildcode.Added(tx.Start, tx.State)
		result.Held = slices.DeleteFunc(result.Held, func(code buildcode.Code) bool { return !shown(code.Path) })
	}
	return result, err
}
