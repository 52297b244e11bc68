package snapshot

import (
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
)

// ChangedUnder lists, in order, the paths with a prefix that differ between two
// snapshots. If from is nil, that is all of them.
func (s *Snapshot) ChangedUnder(from *Snapshot, prefix string) (paths []string) {
	if from != nil {
		return slices.DeleteFunc(history.Changed(from.State, s.State), func(path string) bool { return !strings.HasPrefix(path, prefix) })
	}
	for r := range s.State.Files(prefix) {
		paths = append(paths, r.Path)
	}
	slices.Sort(paths)
	return paths
}

// ParseEach returns what parse makes of the file at each path, or nil where there is none.
func ParseEach[T any](s *Snapshot, paths []string, parse func(*history.State, *history.Revision) *T) []*T {
	return parallel.Map(paths, func(path string) *T {
		if r := s.State.Latest(path); r.Exists() {
			return parse(s.State, r)
		}
		return nil
	})
}

type parsedName[T any] struct{ folder string }

// Parsed returns, by path, what parse makes of the files below a folder; it may
// return nil to leave one out. Each version is parsed once, so parse may depend
// on nothing else. The caller must not change the map.
func Parsed[T any](s *Snapshot, folder string, parse func(*history.State, *history.Revision) *T) map[string]*T {
	return Derive(s, parsedName[T]{folder}, func(from *Snapshot, was map[string]*T) map[string]*T {
		paths := s.ChangedUnder(from, folder+"/")
		if len(paths) == 0 {
			return was
		}
		now := make(map[string]*T, len(was))
		maps.Copy(now, was)
		for i, parsed := range ParseEach(s, paths, parse) {
			delete(now, paths[i])
			if parsed != nil {
				now[paths[i]] = parsed
			}
		}
		return now
	})
}

// YAMLStem returns the name, less .yaml, of a file that lies directly in a
// folder and is not hidden; "" for any other path.
func YAMLStem(folder, file string) string {
	stem, isYAML := strings.CutSuffix(file, ".yaml")
	if !isYAML || !Inside(folder, stem) {
		return ""
	}
	stem = stem[len(folder)+1:]
	if stem[0] == '.' || strings.Contains(stem, "/") {
		return ""
	}
	return stem
}
