// Package webhooks tells build systems that a site's live content has changed.
package webhooks

import (
	"fmt"
	"time"

	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/repo/disk"
)

// hook is a target and how far it has been told.
type hook struct {
	// URL is often a secret too: a host's build hook needs nothing else.
	URL string `json:"url"`
	Key []byte `json:"key"`
	// Announced is the digest of the live content when the last delivery was queued.
	Announced string `json:"announced"`
	// Pending is the delivery that is yet to be accepted. A newer one takes its place.
	Pending     delivery  `json:"pending,omitzero"`
	DeliveredAt time.Time `json:"deliveredAt,omitzero"`
}

type delivery struct {
	ID       string    `json:"id"`
	Commit   string    `json:"commit"`
	Time     time.Time `json:"time"`
	Attempts int       `json:"attempts,omitzero"`
	Failure  string    `json:"failure,omitzero"`
	// notBefore is not kept, so a restart tries at once.
	notBefore time.Time
}

// hooks are by name.
type hooks map[string]hook

const fileName = "webhooks.json"

func load(dir string) (hooks, error) {
	all, state := hooks{}, disk.NewPrivate(disk.OS{}, dir)
	if err := statefile.Load(state, fileName, &all); err != nil {
		return nil, fmt.Errorf("read %s: %w; remove it and add the webhooks again", state.Path(fileName), err)
	}
	return all, nil
}

func (all hooks) save(dir string) error {
	return statefile.Save(disk.NewPrivate(disk.OS{}, dir), fileName, all)
}
