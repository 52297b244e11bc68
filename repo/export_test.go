package repo

import "time"

// StallWatcher keeps the watcher from reading events, and from its next sweep.
func (r *Repo) StallWatcher() (resume func()) {
	r.writer.tracker.watcher.mu.Lock()
	r.writer.tracker.watcher.sweepAt = time.Now().Add(time.Hour)
	return r.writer.tracker.watcher.mu.Unlock
}
