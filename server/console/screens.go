package console

import (
	"maps"
	"slices"
)

// Screens returns the paths of the console's pages, with {name} for a segment that varies.
func Screens() (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(screens())) {
		if path != "/" && path != "/{rest...}" {
			paths = append(paths, base+path)
		}
	}
	return paths
}
