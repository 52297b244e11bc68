package odb

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	var indexes []fs.FileInfo
	for _, path := range paths {
		if info, err := os.Stat(path + ".idx"); err == nil && info.ModTime().After(indexed) && !isSpecial(path) {
			indexes = append(indexes, info)
		}
	}
	if len(indexes) <= maxPacks {
		return nil
	}
	slices.SortFunc(indexes, func(a, b fs.FileInfo) int { return cmp.Compare(a.Size(), b.Size()) })
	var names []string
	var total int64
	for _, index := range indexes {
		if len(names) >= maxPacks/2 && index.Size() > 2*total {
			break
		}
		names, total = append(names, strings.TrimSuffix(index.Name(), ".idx")), total+index.Size()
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
