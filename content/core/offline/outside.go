package offline

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
)

// RequireOutside refuses a folder for output that Git or the site would read back.
func (s *Site) RequireOutside(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	dir = withoutLinks(dir)
	_, isOwn := below(s.Dir.Common, dir)
	if inside, isInside := below(s.Dir.Work, dir); isInside {
		isOwn = isOwn || inside == "." || slices.ContainsFunc(s.ownFolders(), func(folder string) bool { return generator.Within(folder, inside) })
	}
	if isOwn {
		return fmt.Errorf("%s is part of the site itself; choose a folder of its own, such as dist", dir)
	}
	return nil
}

// ownFolders leaves out the top, which a collection may start at.
func (s *Site) ownFolders() []string {
	f := s.Config.Folders
	all := append([]string{config.Dir, f.Data, f.Media, f.Documents, f.Storage, f.Components, f.Pages}, s.Folders...)
	return slices.DeleteFunc(all, func(folder string) bool { return folder == "" || folder == "." })
}

// withoutLinks resolves the links in as much of a path as exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(withoutLinks(filepath.Dir(path)), filepath.Base(path))
}

func below(folder, path string) (inside string, isInside bool) {
	inside, err := filepath.Rel(folder, path)
	return filepath.ToSlash(inside), err == nil && filepath.IsLocal(inside)
}
