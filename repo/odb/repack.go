package odb

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// maxPacks is how many lasting packs may gather before the small ones are merged.
const maxPacks = 40

// PacksToMerge names the packs that are worth merging into one now, if any:
// the smallest, up to the first that is over twice their sum, so that each
// byte is rewritten only a logarithmic number of times.
func (s *Store) PacksToMerge(except []string) []string {
	paths := packsIn(s.PackDir())
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(except, filepath.Base(path)) })
	if len(paths) <= maxPacks {
		return nil
	}
	var indexed time.Time // a multi-pack index names older packs, which must stay
	if info, err := os.Stat(filepath.Join(s.PackDir(), "multi-pack-index")); err == nil {
		indexed = info.ModTime()
	}
	type sized struct {
		name string
		size int64
	}
	var packs []sized
	for _, path := range paths {
		if info, err := os.Stat(path + ".idx"); err == nil && info.ModTime().After(indexed) && !isSpecial(path) {
			packs = append(packs, sized{filepath.Base(path), info.Size()})
		}
	}
	if len(packs) <= maxPacks {
		return nil
	}
	slices.SortFunc(packs, func(a, b sized) int { return cmp.Compare(a.size, b.size) })
	var names []string
	var total int64
	for _, p := range packs {
		if len(names) >= maxPacks/2 && p.size > 2*total {
			break
		}
		names, total = append(names, p.name), total+p.size
	}
	return names
}

// isSpecial reports whether Git keeps more about a pack than its objects.
func isSpecial(path string) bool {
	return slices.ContainsFunc([]string{".keep", ".bitmap", ".mtimes", ".promisor"}, func(extension string) bool {
		_, err := os.Stat(path + extension)
		return err == nil
	})
}
