package generator

import (
	"slices"
	"strings"
)

// Paths answers questions about folders from a sorted list of files.
type Paths []string

// Has reports whether a file is listed.
func (p Paths) Has(file string) bool {
	_, found := slices.BinarySearch(p, file)
	return found
}

// Under returns the files in dir, at any depth.
func (p Paths) Under(dir string) Paths {
	if dir == "." {
		return p
	}
	from, _ := slices.BinarySearch(p, dir+"/")
	to, _ := slices.BinarySearch(p, dir+string('/'+1))
	return p[from:to]
}

// HasFolder reports whether any file lies in dir.
func (p Paths) HasFolder(dir string) bool { return len(p.Under(dir)) > 0 }

// Folders returns the names of the folders directly in dir.
func (p Paths) Folders(dir string) []string {
	var names []string
	for _, file := range p.Under(dir) {
		if name, _, nested := strings.Cut(Relative(dir, file), "/"); nested {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}
