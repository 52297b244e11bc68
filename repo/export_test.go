package repo

import "time"

// StallWatcher keeps the watcher from reading events, and from its next sweep.
func (r *Repo) StallWatcher() (resume func()) {
	r.watcher.mu.Lock()
	r.watcher.sweepAt = time.Now().Add(time.Hour)
	return r.watcher.mu.Unlock
}
