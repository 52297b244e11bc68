package server

import (
	"cmp"
	"io"
	"net/http"

	"github.com/VictoriaMetrics/metrics"

	"github.com/galley-cms/galley/content/base/access"
)

// Metrics serves what the process has counted, Go's own figures, and the
// present values that gauges writes, in Prometheus's text format.
func Metrics(gauges func(io.Writer)) Route {
	metrics.ExposeMetadata(true)
	return Route{Method: http.MethodGet, Path: "/metrics", Handle: func(w http.ResponseWriter, _ *http.Request, caller *access.Caller) error {
		if err := cmp.Or(caller.RequireRole(access.Admin, "read the metrics"), caller.RequireScope(access.SettingsRead)); err != nil {
			return err
		}
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		metrics.WritePrometheus(w, false)
		gauges(w)
		metrics.WriteGoMetrics(w)
		metrics.WriteProcMetrics(w)
		metrics.WriteFDMetrics(w)
		return nil
	}}
}
