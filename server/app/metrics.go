package app

import (
	"io"

	"github.com/VictoriaMetrics/metrics"

	"github.com/galley-cms/galley/server"
)

func (a *App) addMetrics() error {
	a.routes = append(a.routes, server.Metrics(func(w io.Writer) {
		metrics.WriteGaugeUint64(w, "galley_entries", uint64(a.Site.Live().Count()))
		metrics.WriteGaugeUint64(w, "galley_queued_writes", uint64(a.Site.Waiting()))
		metrics.WriteGaugeUint64(w, "galley_open_changes", uint64(a.review.openChanges()))
		if a.review.syncer != nil {
			a.review.syncer.WriteMetrics(w)
		}
	}))
	return nil
}
