package remote

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

// WriteMetrics writes the Status, and how many rounds have failed, in Prometheus's text format.
func (s *Syncer) WriteMetrics(w io.Writer) {
	status := s.Status()
	metrics.WriteGaugeUint64(w, "galley_remote_unpushed_commits", uint64(status.Unpushed))
	syncedAt := time.Unix(0, 0)
	if status.SyncedAt != nil {
		syncedAt, _ = time.Parse(time.RFC3339, string(*status.SyncedAt)) // core.TimeOf wrote it
	}
	metrics.WriteGaugeUint64(w, "galley_remote_synced_timestamp_seconds", uint64(syncedAt.Unix()))
	metrics.WriteCounterUint64(w, "galley_remote_failures_total", s.failedRounds.Load())
	metrics.WriteMetadataIfNeeded(w, "galley_remote_trouble", "gauge")
	for _, kind := range kinds {
		present := 0
		if slices.ContainsFunc(status.Troubles, func(t Trouble) bool { return t.Kind == kind }) {
			present = 1
		}
		fmt.Fprintf(w, "galley_remote_trouble{kind=%q} %d\n", kind, present)
	}
}
