// Package mcp is the tool catalogue and its Model Context Protocol transports.
// A tool is declared once; every way to call it derives from that value.
package mcp

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/mcp/shape"
)

// Spec is all there is to say about a tool but its types and its handler.
type Spec struct {
	Name, Title string
	// Description is written for an agent that has never seen the site.
	Description string
	// ReadOnly, Destructive and Idempotent are MCP's hints. ReadOnly implies Idempotent.
	ReadOnly, Destructive, Idempotent bool
	// Scopes admit a token that has any of them. None admits every caller.
	Scopes []access.Scope
	// Role is the lowest that may call the tool. The handler may ask for more.
	Role access.Role
	// AlsoScope, if set, is needed beside one of Scopes.
	AlsoScope access.Scope
	// ForWriters also admits, whatever Role says, a caller who is granted any permission that writes.
	ForWriters bool
	// Permissions are all needed, each as a scope and from a role. One that is
	// granted by collection or bucket is needed on the argument of that name.
	Permissions []access.Permission
	// Transfer marks a tool of site transfer. Its role is checked before its
	// scope, and it has no Fence.
	Transfer bool
	// Approvable leaves the scope to the handler, which takes an admin's approval in its place.
	Approvable bool
	// EmDashNeedsArguments makes EmDash's address refuse a call without any, as EmDash does.
	EmDashNeedsArguments bool
	// Long marks a write that can take seconds to plan, which is then done ahead of the commit queue.
	Long   bool
	Family Family
	Routes []Route
}

// Tool is a declared tool.
type Tool struct {
	Spec
	// Input and Output are the shapes of the handler's types. Only documents need the second.
	Input  *shape.Shape
	Output func() *shape.Shape
	// Fence, if set, says why nobody may call the tool just now.
	Fence func() error

	timings    *timings
	descriptor func() Descriptor
	decode     func(arguments [][]byte) (any, error)
	handle     func(context.Context, *access.Caller, any) (any, error)
}

// Declare makes a tool. In is a struct, tagged as package shape describes; an
// Out with JSON methods of its own should be [shape.Described]. Declare panics
// if the declaration makes no sense.
func Declare[In, Out any](spec Spec, handler func(ctx context.Context, caller *access.Caller, in In) (Out, error)) *Tool {
	t := &Tool{Spec: spec, timings: new(timings), Input: shape.Input(reflect.TypeFor[In]())}
	t.Output = sync.OnceValue(func() *shape.Shape { return shape.Output(reflect.TypeFor[Out]()) })
	if err := t.checkDeclaration(); err != nil {
		panic(fmt.Sprintf("mcp: tool %q: %v", spec.Name, err))
	}
	for _, p := range spec.Permissions {
		if kind := p.ResourceKind(); kind != "" && !argumentNamed(reflect.ValueOf(*new(In)), kind).IsValid() {
			panic(fmt.Sprintf("mcp: tool %q: %s needs the argument %s", spec.Name, p, kind))
		}
	}
	t.descriptor = sync.OnceValue(t.describe)
	t.decode = func(arguments [][]byte) (any, error) {
		var in In
		err := t.Input.Decode(&in, arguments...)
		return in, err
	}
	t.handle = func(ctx context.Context, caller *access.Caller, in any) (any, error) {
		return handler(ctx, caller, in.(In))
	}
	return t
}

// Allows reports whether the caller has the tool's role, its scope or a token
// that can ask for approval, and its permissions on at least one resource.
func (t *Tool) Allows(caller *access.Caller) bool {
	return (caller.HasScope(t.Scopes...) || t.Approvable && caller.TokenID != "") && t.admitsRole(caller) &&
		(t.AlsoScope == "" || caller.HasScope(t.AlsoScope)) &&
		!slices.ContainsFunc(t.Permissions, func(p access.Permission) bool { return !caller.May(p, "") })
}

func (t *Tool) admitsRole(caller *access.Caller) bool {
	return caller.Has(t.Role) || t.ForWriters && caller.MayWriteAny()
}

// Prepare checks the arguments, the fence, the scope, the role and the permissions,
// in that order, and returns the handler's In. The arguments are one JSON object, or several to merge.
func (t *Tool) Prepare(caller *access.Caller, arguments ...[]byte) (in any, err error) {
	in, err = t.decode(arguments)
	if err != nil {
		return nil, err
	}
	if t.Fence != nil {
		if err := t.Fence(); err != nil {
			return nil, err
		}
	}
	hasRole := t.admitsRole(caller)
	if err := caller.RequireScope(t.Scopes...); err != nil && !t.Approvable && (hasRole || !t.Transfer) {
		return nil, err
	}
	if t.AlsoScope != "" && !caller.HasScope(t.AlsoScope) {
		return nil, caller.RequireScope(t.AlsoScope)
	}
	if !hasRole {
		return nil, caller.RequireRole(t.Role, "call "+t.Name)
	}
	return in, t.Permit(caller, in)
}

// Run gives what Prepare returned to the handler, and returns its Out.
func (t *Tool) Run(ctx context.Context, caller *access.Caller, in any) (out any, err error) {
	return t.handle(ctx, caller, in)
}

// A stray byte in one person's file must not fail a whole list. Members come
// from structs and value.Objects, so a search for duplicates would be wasted.
var resultEncoding = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Call prepares and runs the tool, and appends its result to out as compact
// JSON. A panic comes back as an internal error that holds the stack.
func (t *Tool) Call(ctx context.Context, caller *access.Caller, out *bytes.Buffer, arguments ...[]byte) (err error) {
	defer func() {
		cause := recover()
		if unread, is := cause.(codec.LoadError); is {
			err = unreadable(unread)
		} else if cause != nil {
			err = fmt.Errorf("panic in %s: %v\n%s", t.Name, cause, debug.Stack())
		}
		if t.Family == GenoaCMS && !fault.Is(err, fault.ImportInProgress) { // which has one code for all tools
			err = fault.AsGenoa(err)
		}
	}()
	in, err := t.Prepare(caller, arguments...)
	if err != nil {
		return err
	}
	result, err := t.Run(ctx, caller, in)
	if err != nil {
		return err
	}
	return json.MarshalWrite(out, result, resultEncoding)
}

// unreadable logs the cause, which names the server's own files.
func unreadable(cause error) error {
	slog.Error("the repository cannot give a text", "error", cause)
	return fault.New(fault.Storage, "The repository cannot give a text that this call needs, and may be damaged. Its owner should run `git fsck`.")
}
