package repo

// Waiting counts the writes in the queue.
func (r *Repo) Waiting() int { return len(r.queue) }
