package tools

import (
	"context"
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/mcp"
)

// Builder gathers the tools of one site.
type Builder struct {
	site  *core.Site
	tools []*mcp.Tool
	// steps holds the write tools, for batch.
	steps map[string]step
}

func (b *Builder) add(tool *mcp.Tool) { b.tools = append(b.tools, tool) }

// readArguments are a read tool's own arguments with those that all share.
type readArguments[In any] struct {
	Own    In     `json:",embed"`
	Change string `json:"change,omitzero"`
}

// read declares a tool that answers from the caller's view of the site.
func read[In, Out any](b *Builder, spec mcp.Spec, answer func(*core.View, In) (Out, error)) {
	spec.ReadOnly = true
	inView(b, spec, answer)
}

// inView is read for a tool that makes no commit, yet is not to be called read-only.
func inView[In, Out any](b *Builder, spec mcp.Spec, answer func(*core.View, In) (Out, error)) {
	b.add(mcp.Declare(spec, func(_ context.Context, caller *access.Caller, in readArguments[In]) (out Out, err error) {
		view, err := b.site.View(caller, in.Change)
		if err != nil {
			return out, err
		}
		return answer(view, in.Own)
	}))
}

// writeArguments are a write tool's own arguments with those that all share.
type writeArguments[In any] struct {
	Own     In     `json:",embed"`
	Change  string `json:"change,omitzero"`
	Message string `json:"message,omitzero" max:"5000"`
}

// written is a write's result, with the change that holds it if it is under review.
type written[Out any] struct {
	Result     Out              `json:",embed"`
	References *core.References `json:"references,omitzero" doc:"If the write changed an address, a heading or a label that something refers to."`
	Change     *core.Change     `json:"change,omitzero"`
}

// planning is the part of a write that runs in the commit queue.
type planning[Out any] func(*core.Tx) (core.Reply[Out], error)

// staging does what a write can do ahead of the queue, and returns the rest.
type staging[In, Out any] func(ctx context.Context, request core.Request, in In) (planning[Out], error)

// planWith gives a plan its input. It checks the permissions again at the moment of commit, since a
// custom role may change while a write waits. A write may trip over a file that its caller may not read.
func planWith[In, Out any](spec mcp.Spec, plan func(*core.Tx, In) (core.Reply[Out], error), in In) planning[Out] {
	return func(tx *core.Tx) (core.Reply[Out], error) {
		if err := spec.Permit(tx.Caller, in); err != nil {
			return nil, err
		}
		reply, err := plan(tx, in)
		return reply, tx.ShownError(err)
	}
}

// commitStaged declares a tool that makes one commit. Out is a struct.
func commitStaged[In, Out any](b *Builder, spec mcp.Spec, stage staging[In, Out]) *mcp.Tool {
	tool := mcp.Declare(spec, func(ctx context.Context, caller *access.Caller, in writeArguments[In]) (written[Out], error) {
		request := core.Request{Caller: caller, Tool: spec.Name, Change: in.Change, Message: in.Message, Long: spec.Long}
		plan, err := stage(ctx, request, in.Own)
		if err != nil {
			return written[Out]{}, err
		}
		out, change, err := core.Write(ctx, b.site, request, withReferences(plan))
		out.Change = change
		return out, err
	})
	b.add(tool)
	return tool
}

// withReferences adds to a write's result what became of the references to what it changed.
func withReferences[Out any](plan planning[Out]) planning[written[Out]] {
	return func(tx *core.Tx) (core.Reply[written[Out]], error) {
		reply, err := plan(tx)
		return func(after *core.View) (written[Out], error) {
			out, err := reply(after)
			report := tx.References(after)
			links.ReportNewRules(tx.Start, after, &report)
			return written[Out]{Result: out, References: report.ForReply()}, err
		}, err
	}
}

// write declares a tool that does all its work in the queue, and can also be a step of a batch.
func write[In, Out any](b *Builder, spec mcp.Spec, plan func(*core.Tx, In) (core.Reply[Out], error)) {
	stage := func(_ context.Context, _ core.Request, in In) (planning[Out], error) {
		return planWith(spec, plan, in), nil
	}
	b.steps[spec.Name] = stepOf(commitStaged(b, spec, stage), stage)
}

// writePrepared is write for a tool with slow work, which prepare does once,
// ahead of the queue. Its view may be out of date when plan runs, and in a
// batch does not show the earlier steps.
func writePrepared[In, Ready, Out any](b *Builder, spec mcp.Spec,
	prepare func(context.Context, *core.View, In) (Ready, error), plan func(*core.Tx, Ready) (core.Reply[Out], error),
) {
	stage := func(ctx context.Context, request core.Request, in In) (planning[Out], error) {
		view, err := b.site.View(request.Caller, request.Change)
		if err != nil {
			return nil, err
		}
		ready, err := prepare(ctx, view, in)
		return planWith(spec, plan, ready), err
	}
	b.steps[spec.Name] = stepOf(commitStaged(b, spec, stage), stage)
}

func scope(s access.Scope) []access.Scope { return []access.Scope{s} }

func route(method, path string) []mcp.Route { return []mcp.Route{{Method: method, Path: path}} }

// creates is the route of a tool that makes something new.
func creates(path string) []mcp.Route {
	return []mcp.Route{{Method: http.MethodPost, Path: path, Status: http.StatusCreated}}
}

// genoa returns the Spec of one of GenoaCMS's tools.
func genoa(name, title string, routes []mcp.Route, description string, permissions ...access.Permission) mcp.Spec {
	return mcp.Spec{Name: name, Title: title, Description: description, Routes: routes, Permissions: permissions, Family: mcp.GenoaCMS}
}

func destructive(spec mcp.Spec) mcp.Spec {
	spec.Destructive = true
	return spec
}
