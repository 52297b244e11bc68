package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"

	mcpserver "github.com/mark3labs/mcp-go/server"
)

// ServeStdio speaks MCP over a pair of streams until in ends or ctx is done.
// Calls that were read before the input ended are finished and answered.
func ServeStdio(ctx context.Context, toolbox Toolbox, in io.Reader, out io.Writer, options Options) error {
	listing, err := toolbox.List(ctx)
	if err != nil {
		return err
	}
	backend := stdioBackend{ctx, toolbox, new(atomic.Pointer[[]Descriptor])}
	backend.tools.Store(&listing.Tools)
	stdio := mcpserver.NewStdioServer(newProtocol(listing.Instructions, listing.Guide, backend, options))
	stdio.SetErrorLogger(slog.NewLogLogger(options.logger().Handler(), slog.LevelError))
	streams := &screen{in: bufio.NewReader(in), out: out}
	if err := stdio.Listen(ctx, streams, streams); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

type stdioBackend struct {
	// lifetime stands in for a call's own context, which mcp-go cancels when
	// the input ends: in a shell pipe, at once.
	lifetime context.Context
	toolbox  Toolbox
	// tools are those last listed.
	tools *atomic.Pointer[[]Descriptor]
}

// list asks each time, since guests come and go.
func (b stdioBackend) list(context.Context) []Descriptor {
	if listing, err := b.toolbox.List(b.lifetime); err == nil {
		b.tools.Store(&listing.Tools)
	}
	return offered(*b.tools.Load())
}

func (b stdioBackend) call(_ context.Context, name string, arguments []byte) (string, Family, error) {
	result, err := b.toolbox.Call(b.lifetime, name, arguments)
	for _, d := range *b.tools.Load() {
		if d.Name == name {
			return string(result), d.Family, err
		}
	}
	return string(result), EmDash, err
}
