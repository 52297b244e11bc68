package media

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// DefaultMaxBytes is the size limit of an upload, unless the settings give another.
const DefaultMaxBytes = 50 << 20

// FileRoute is where, below the API's base, Galley serves a file by its storage key.
const FileRoute = "/media/file/"

// emdashAPI is the base of the addresses in results, which EmDash's clients expect.
const emdashAPI = "/_emdash/api"

// MaxBytes returns the size limit of an upload.
func MaxBytes(main *snapshot.Snapshot) int64 {
	return cmp.Or(main.Config.Media.MaxBytes, DefaultMaxBytes)
}

// layout says where media is kept, and how content refers to it.
type layout struct {
	folders config.Folders
	// prefix ends in a slash.
	prefix string
	// base may come before the prefix.
	base string
}

func layoutOf(s *snapshot.Snapshot) layout {
	return layout{s.Config.Folders, s.Generator.MediaPrefix(), s.Generator.BasePath}
}

func (l layout) pathOf(key string) string { return l.folders.Media + "/" + key }

// holds reports whether a path is that of media. Media is public, so private
// folders that lie in the media folder are no part of it.
func (l layout) holds(file string) bool {
	f := l.folders
	return snapshot.Inside(f.Media, file) && !strings.Contains(file[len(f.Media):], "/.") &&
		!slices.ContainsFunc([]string{f.Data, f.Documents, f.Storage, f.Components, f.Pages}, func(private string) bool {
			return snapshot.Inside(private, file) && !snapshot.Inside(private, f.Media)
		})
}

// keyIn returns the storage key that a reference spells, if it spells one.
func (l layout) keyIn(reference string) (key string, found bool) {
	for _, prefix := range [...]string{l.base + l.prefix, l.prefix} {
		key, found = strings.CutPrefix(reference, prefix)
		if found {
			return key, true
		}
	}
	_, key, found = strings.Cut(reference, "/api"+FileRoute)
	if found {
		return key, true
	}
	// What is left is a path: from the top, from an entry, or from a bundler's alias.
	reference = path.Clean("/" + WithoutAlias(reference))
	key, found = strings.CutPrefix(reference, l.prefix)
	if found {
		return key, true
	}
	for tail := l.folders.Media + "/"; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		key, found = strings.CutPrefix(reference[1:], tail)
		if found {
			return key, true
		}
	}
	return "", false
}
