package repo

import "github.com/VictoriaMetrics/metrics"

// The process's counts of what its writers do.
var (
	batchWrites  = metrics.NewPrometheusHistogramExt("galley_batch_writes", []float64{1, 2, 4, 8, 16, 32, 64, 128})
	savedCommits = metrics.NewCounter("galley_commits_total")
)
