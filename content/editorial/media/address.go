package media

import (
	"cmp"
	"path"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// PathIn returns an address without its query and fragment, and with its escapes undone.
func PathIn(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return generator.Unescaped(address)
}

// PathFrom returns the way from one file of the repository to another, starting with ./ or ../.
func PathFrom(file, target string) string {
	up := ""
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if rest, inside := strings.CutPrefix(target, folder+"/"); inside {
			return cmp.Or(up, "./") + rest
		}
		up += "../"
	}
	return cmp.Or(up, "./") + target
}

// WithoutAlias returns a path less the prefix by which a bundler names the site's root.
func WithoutAlias(address string) string {
	for _, alias := range [...]string{"@site/", "@", "~"} {
		address = strings.TrimPrefix(address, alias)
	}
	return address
}

// AssetFolders returns where, at or below a site's root, generators look for the file at an address.
func AssetFolders(root string) (folders []string) {
	for _, name := range [...]string{".", "static", "public", "assets", "src"} {
		folders = append(folders, path.Join(root, name))
	}
	return folders
}
