package generator

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// Within reports whether file is dir or lies in it.
func Within(dir, file string) bool {
	return dir == "." || strings.HasPrefix(file, dir) && (len(file) == len(dir) || file[len(dir)] == '/')
}

// Relative returns the path of file, which is [Within] dir, from dir.
func Relative(dir, file string) string {
	if dir == "." {
		return file
	}
	return strings.TrimPrefix(file[len(dir):], "/")
}

// Stem returns a path without its extension.
func Stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// WithExtensions returns each name with each extension.
func WithExtensions(names []string, extensions ...string) []string {
	var files []string
	for _, name := range names {
		for _, ext := range extensions {
			files = append(files, name+ext)
		}
	}
	return files
}

// ScriptNames returns the names that a JavaScript or TypeScript file with one of these stems may have.
func ScriptNames(stems ...string) []string {
	return WithExtensions(stems, ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
}

// In returns each name joined to dir.
func In(dir string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = path.Join(dir, name)
	}
	return paths
}

// SplitBase splits a site's address into [Traits.Origin] and [Traits.BasePath].
func SplitBase(address string) (origin, basePath string) {
	u, err := url.Parse(address)
	if err != nil {
		return "", ""
	}
	if u.Host != "" && u.Scheme != "" {
		origin = u.Scheme + "://" + u.Host
	}
	return origin, strings.TrimSuffix(path.Join("/", u.Path), "/")
}

// NodeFolders returns where Node looks for the packages of a site in root.
func NodeFolders(root string) []string {
	folders := []string{path.Join(root, "node_modules")}
	for dir := root; dir != "."; {
		dir = path.Dir(dir)
		folders = append(folders, path.Join(dir, "node_modules"))
	}
	return folders
}

// NodeCommand returns the command that runs an installed program of a site in root, and installs nothing.
func NodeCommand(root string, words ...string) []string {
	command := []string{"npx", "--no"}
	if root != "." { // npm gives up on workspaces that pnpm or Yarn allow, such as two with one name
		command = append(command, "--workspaces=false")
	}
	return append(command, words...)
}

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
