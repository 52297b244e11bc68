package forgetest

import "github.com/galley-cms/galley/content/review/forge"

func (f *fake) hasQueue() bool { return f.rules != nil && f.rules.Queue }

func (p *pull) isQueued() bool { return p.State == forge.Open && p.queued == p.HeadSHA }

// enqueue reports whether the queue takes a request.
func (f *fake) enqueue(p *pull) bool {
	if !f.hasQueue() || p.isQueued() || f.obstacle(p) != none {
		return false
	}
	p.queued = p.HeadSHA
	f.enqueued++
	return true
}

// Enqueued counts the times that a request was put in a fake's merge queue. Host.Merge lets one through.
func (h *Host) Enqueued() (count int) {
	f := h.fake()
	f.change(func() { count = f.enqueued })
	return count
}

// DropFromQueue does what a merge queue does when its checks fail.
func (h *Host) DropFromQueue(number int) { h.fake().with(number, func(p *pull) { p.queued = "" }) }

func (h *Host) fake() *fake {
	h.t.Helper()
	f, isFake := h.backend.(*fake)
	if !isFake {
		h.t.Fatal("Gitea cannot do this")
	}
	return f
}
