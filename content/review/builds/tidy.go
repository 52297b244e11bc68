package builds

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/builds/built"
	"github.com/galley-cms/galley/content/review/builds/workspace"
)

const (
	// maxKept is how many results are kept. An older one is built again when it is asked for.
	maxKept = 100
	// draftLasts is how long a draft's preview is kept.
	draftLasts = 7 * 24 * time.Hour
	// ownerFile, in a site's folder of builds, names its state directory.
	ownerFile = "owner"
)

// folderOf returns the folder of a site's builds. That is away from the checkout, because generators look for their
// settings and packages in every folder above their own.
func folderOf(site *core.Site, parent string) string {
	if cache, err := os.UserCacheDir(); parent == "" && err == nil {
		parent = filepath.Join(cache, "galley", "builds")
	} else if parent == "" {
		parent = site.State().Path("builds")
	}
	return filepath.Join(parent, digestOf(stateOf(site))[:12])
}

func stateOf(site *core.Site) string {
	state, _ := filepath.Abs(site.StateDir) // it has been opened
	return state
}

// claimFolder marks the folder as this site's, and removes those of sites that are gone or no longer built.
func (b *builder) claimFolder() error {
	if err := os.MkdirAll(b.folder, 0o700); err != nil {
		return err
	}
	others, _ := os.ReadDir(filepath.Dir(b.folder))
	for _, other := range others {
		folder := filepath.Join(filepath.Dir(b.folder), other.Name())
		state, err := os.ReadFile(filepath.Join(folder, ownerFile))
		if err != nil || len(state) == 0 || folder == b.folder {
			continue
		}
		if _, err := os.Stat(filepath.Join(string(state), settingsFile)); errors.Is(err, fs.ErrNotExist) {
			_ = workspace.Remove(folder) // the next build tries again
		}
	}
	return os.WriteFile(filepath.Join(b.folder, ownerFile), []byte(stateOf(b.site)), 0o600)
}

func (b *builder) removeAll() error {
	b.outputs.Clear()
	b.live.output, b.live.site = nil, nil
	return workspace.Remove(b.folder)
}

// Run tidies up now and then, until ctx is done.
func (s *Service) Run(ctx context.Context) {
	ticker := time.NewTicker(time.Minute)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.Tidy()
		}
	}
}

// Tidy removes the builds of what has ended, and the oldest ones past the limits. It does nothing while a build runs.
func (s *Service) Tidy() {
	if !s.building.TryLock() {
		return
	}
	defer s.building.Unlock()
	s.mu.Lock()
	settings, records := s.settings, s.results.all()
	s.mu.Unlock()
	if settings == nil {
		return
	}
	b := s.builder
	use := usage{sizes: b.store.Sizes(), files: map[built.Digest]bool{}, keys: map[string]bool{}}
	use.add(b.live.output)
	for i, r := range records {
		isOld := i >= maxKept || (i > 0 && use.bytes > settings.diskBytes())
		if !isOld && s.isWanted(r.Slot) && (r.Slot.Draft == "" || s.site.Now().Sub(r.BuiltAt) < draftLasts) {
			use.add(b.output(r.Before))
			use.add(b.output(r.After))
			continue
		}
		s.mu.Lock()
		if s.results.at(r.Slot) == r {
			s.results.drop(r)
		}
		s.mu.Unlock()
	}
	// What cannot be removed now is tried again next time.
	outputs, _ := os.ReadDir(filepath.Dir(b.outputFile("")))
	for _, file := range outputs {
		if key := strings.TrimSuffix(file.Name(), ".json"); !use.keys[key] {
			_ = os.Remove(b.outputFile(key))
			b.outputs.Delete(key)
		}
	}
	for digest := range use.sizes {
		if !use.files[digest] {
			_ = os.Remove(b.store.Path(digest))
		}
	}
}

// usage counts what the kept outputs need of the store.
type usage struct {
	sizes map[built.Digest]int64
	files map[built.Digest]bool
	keys  map[string]bool
	bytes int64
}

func (u *usage) add(o *output) {
	if o == nil || u.keys[o.key] {
		return
	}
	u.keys[o.key] = true
	for _, digest := range o.Files {
		if !u.files[digest] {
			u.files[digest] = true
			u.bytes += u.sizes[digest]
		}
	}
}
