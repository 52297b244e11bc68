package adopt

import (
	"path"
	"slices"
	"strings"
)

// sortedPaths answers questions about folders from a sorted list of files.
type sortedPaths []string

func (p sortedPaths) has(file string) bool {
	_, found := slices.BinarySearch(p, file)
	return found
}

// first returns the first of the named files that is in dir, or "".
func (p sortedPaths) first(dir string, names ...string) string {
	for _, name := range names {
		if file := path.Join(dir, name); p.has(file) {
			return file
		}
	}
	return ""
}

// under returns the files in dir, at any depth.
func (p sortedPaths) under(dir string) sortedPaths {
	if dir == "." {
		return p
	}
	from, _ := slices.BinarySearch(p, dir+"/")
	to, _ := slices.BinarySearch(p, dir+string('/'+1))
	return p[from:to]
}

func (p sortedPaths) hasFolder(dir string) bool { return len(p.under(dir)) > 0 }

// folders returns the names of the folders directly in dir.
func (p sortedPaths) folders(dir string) []string {
	var names []string
	for _, file := range p.under(dir) {
		if name, _, nested := strings.Cut(relative(dir, file), "/"); nested {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// relative returns the path of file, which is dir or lies in it, from dir.
func relative(dir, file string) string {
	if dir == "." {
		return file
	}
	return strings.TrimPrefix(file[len(dir):], "/")
}

func within(dir, file string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }

// stem returns a path without its extension.
func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// withExtensions returns each name with each extension.
func withExtensions(names []string, extensions ...string) []string {
	var files []string
	for _, name := range names {
		for _, ext := range extensions {
			files = append(files, name+ext)
		}
	}
	return files
}
