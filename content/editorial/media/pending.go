package media

import (
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/disk"
)

const (
	// PendingLifetime is how long an upload may take from its request to its confirmation.
	PendingLifetime = time.Hour
	// Bounds on the uploads that wait.
	maxPendingPerOwner = 25
	maxPending         = 200
	maxPendingBytes    = 4 << 30

	noteExtension, bytesExtension = ".json", ".bytes"
)

// pending is an upload that was asked for and is not confirmed.
type pending struct {
	ID        string    `json:"id"`
	Key       string    `json:"storageKey"`
	MimeType  string    `json:"mimeType"`
	Size      int64     `json:"size"`
	Owner     string    `json:"owner"`
	CreatedAt time.Time `json:"createdAt"`
	// receiving is set while its bytes come in.
	receiving bool
}

// Uploads keeps pending uploads in the state directory, so that nothing enters
// Git before it is confirmed. Its methods are safe on any goroutine.
type Uploads struct {
	site *core.Site
	dir  disk.Private

	mu   sync.Mutex
	byID map[string]*pending
}

// OpenUploads takes up what an earlier run left, and clears away the rest.
func OpenUploads(site *core.Site) (*Uploads, error) {
	u := &Uploads{site: site, dir: site.State().In("uploads"), byID: map[string]*pending{}}
	if err := os.MkdirAll(u.dir.Dir, 0o700); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(u.dir.Dir)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if id, isNote := strings.CutSuffix(file.Name(), noteExtension); isNote {
			p := &pending{}
			if statefile.Load(u.dir, file.Name(), p) == nil && p.ID == id {
				u.byID[id] = p
			}
		}
	}
	for _, file := range files {
		if id, _, _ := strings.Cut(file.Name(), "."); u.byID[id] == nil {
			err = errors.Join(err, os.Remove(u.dir.Path(file.Name())))
		}
	}
	u.Expire()
	return u, err
}

func (u *Uploads) path(id, extension string) string { return u.dir.Path(id + extension) }

func (u *Uploads) isExpired(p *pending) bool { return u.site.Now().Sub(p.CreatedAt) > PendingLifetime }

// Expire frees the disk of uploads that can no longer be confirmed.
func (u *Uploads) Expire() {
	u.dropIf(func(p *pending) bool { return u.isExpired(p) && !p.receiving })
}

func (u *Uploads) drop(id string) { u.dropIf(func(p *pending) bool { return p.ID == id }) }

func (u *Uploads) dropIf(done func(*pending) bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for id, p := range u.byID {
		if done(p) {
			delete(u.byID, id)
			_ = os.Remove(u.path(id, noteExtension)) // the next start clears away what stays
			_ = os.Remove(u.path(id, bytesExtension))
		}
	}
}

// find returns an owner's upload by its id or storage key, or nil.
func (u *Uploads) find(owner, idOrKey string) *pending {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, p := range u.byID {
		if (p.ID == idOrKey || p.Key == idOrKey) && p.Owner == owner && !u.isExpired(p) {
			return p
		}
	}
	return nil
}

// reserve gives p a storage key like name that no file and no other upload has, and keeps it.
func (u *Uploads) reserve(v *core.View, p *pending, name string) error {
	u.Expire()
	u.mu.Lock()
	defer u.mu.Unlock()
	keys, own, bytes := map[string]bool{}, 0, int64(0)
	for _, other := range u.byID {
		keys[other.Key], bytes = true, bytes+other.Size
		if other.Owner == p.Owner {
			own++
		}
	}
	if own >= maxPendingPerOwner || len(u.byID) >= maxPending || bytes+p.Size > maxPendingBytes {
		return fault.New(fault.Busy, "Too many uploads wait to be confirmed, %d of them yours. Confirm or delete some, or try again in an hour.", own)
	}
	p.Key = freeKey(name, keys, v.Snapshot, v.Main)
	if err := statefile.Save(u.dir, p.ID+noteExtension, p); err != nil {
		return storageFault(err)
	}
	u.byID[p.ID] = p
	return nil
}

// setReceiving reports whether that changed anything.
func (u *Uploads) setReceiving(p *pending, receiving bool) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	was := p.receiving
	p.receiving = receiving
	return was != receiving
}
