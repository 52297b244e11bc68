package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// Transport is a way in which calls arrive. The process's metrics count each apart.
type Transport uint8

// The transports. ViaLocal is the command line, `galley mcp` included.
const (
	ViaLocal Transport = iota
	ViaMCP
	ViaREST
	ViaConsole
)

var transportNames = [...]string{ViaLocal: "local", ViaMCP: "mcp", ViaREST: "rest", ViaConsole: "console"}

var callSeconds = []float64{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10}

// timings holds a tool's series, each from its first call on, so that later
// calls look nothing up and a tool that nobody calls costs nothing.
type timings [len(transportNames)]atomic.Pointer[metrics.PrometheusHistogram]

// Call is [Tool.Call], counted and timed.
func (via Transport) Call(ctx context.Context, t *Tool, caller *access.Caller, out *bytes.Buffer, arguments ...[]byte) error {
	start := time.Now()
	err := t.Call(ctx, caller, out, arguments...)
	timing := t.timings[via].Load()
	if timing == nil {
		timing = metrics.GetOrCreatePrometheusHistogramExt(fmt.Sprintf("galley_call_duration_seconds{%s}", via.labels(t)), callSeconds)
		t.timings[via].Store(timing)
	}
	timing.UpdateDuration(start)
	if err != nil {
		metrics.GetOrCreateCounter(fmt.Sprintf("galley_call_errors_total{%s,code=%q}", via.labels(t), codeOf(ctx, err))).Inc()
	}
	return err
}

func (via Transport) labels(t *Tool) string {
	return fmt.Sprintf("tool=%q,transport=%q", t.Name, transportNames[via])
}

// codeOf tells a caller who has left from a server that has failed.
func codeOf(ctx context.Context, err error) fault.Code {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return "CANCELLED"
	}
	if known, isFault := errors.AsType[*fault.Error](err); isFault {
		return known.Code
	}
	return fault.Internal
}
