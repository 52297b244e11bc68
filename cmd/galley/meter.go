package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// meter keeps one line of progress up to date on a terminal, and writes nothing anywhere else.
type meter struct {
	mu    sync.Mutex
	to    io.Writer
	shown time.Time
}

func newMeter(to io.Writer) *meter {
	if !isTerminal(to) {
		to = io.Discard
	}
	return &meter{to: to}
}

// show replaces the line.
func (m *meter) show(text string) { fmt.Fprint(m.to, "\r\x1b[K", text) }

func (m *meter) clear() { m.show("") }

// counting returns a function, safe on any goroutine, that shows how far some work has come.
func (m *meter) counting(doing string) func(done, total int) {
	return func(done, total int) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if time.Since(m.shown) > 100*time.Millisecond {
			m.shown = time.Now()
			m.show(fmt.Sprintf("%s: %d%%", doing, 100*done/total))
		}
	}
}
