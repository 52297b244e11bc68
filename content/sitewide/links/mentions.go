package links

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// oldNames are what settings, templates and data may call the pages that a write has moved or removed.
// None has a slash at either end, or a page's extension.
type oldNames struct {
	pages map[string]bool
	// folders have no page left in them.
	folders map[string]bool
	// slugs count only as they are spelled, since they are neither a path nor a URL.
	slugs map[string]bool
}

// plainName spells a path as oldNames does.
func plainName(name string) string {
	if extension := path.Ext(name); extension == ".html" || schema.IsMarkdown(name) {
		name = strings.TrimSuffix(name, extension)
	}
	if isIndex(path.Base(name)) {
		name = path.Dir(name)
	}
	return strings.TrimPrefix(rooted(name), "/")
}

// pathsTo returns a path of the repository from each root that it lies in.
func (s *Site) pathsTo(file string) (names []string) {
	for _, root := range s.roots {
		if name, isBelow := strings.CutPrefix("/"+file, root+"/"); isBelow {
			names = append(names, name)
		}
	}
	return names
}

func (s *Site) plainNames(e *snapshot.Entry) []string {
	names := s.pathsTo(e.Path)
	for _, in := range [...]space{byURL, byLogical, byPost, byDocument} {
		if name, has := s.nameIn(in, e); has {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = plainName(name)
	}
	return names
}

func (s *shifted) oldNames() oldNames {
	old := oldNames{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, change := range s.Entries {
		was, now := change.Old, change.New
		var kept []string
		switch {
		case was.File == nil:
			continue
		case s.hasLeft(was, now):
		case s.isRenamed(was, now):
			kept = s.after.plainNames(now)
		default:
			continue
		}
		keepsSlug := kept != nil && (now.Slug == was.Slug || slices.Contains(kept, was.Slug)) // it may live on as an id
		if was.Slug != "" && !keepsSlug {
			old.slugs[was.Slug] = true
		}
		for _, name := range s.before.plainNames(was) {
			if name != "" && !slices.Contains(kept, name) {
				old.pages[name] = true
			}
		}
		for folder := path.Dir(was.Path); folder != "." && !s.after.anyFileStartsWith(folder+"/"); folder = path.Dir(folder) {
			for _, name := range s.before.pathsTo(folder) {
				old.folders[name] = true
			}
		}
	}
	for file := range s.Files {
		for _, name := range s.before.pathsTo(file) {
			old.pages[plainName(name)] = true
		}
	}
	return old
}

type sourcesIndex struct{}

// mentionsIn finds the names in files that are not entries, on the lines that were there before the
// write: a new one is a redirect. It gives the name alone, since the caller may have no right to read the file.
func (n oldNames) mentionsIn(v *core.View, before *history.State) (found []core.Mention) {
	const maxBytes = 1 << 20
	if len(n.pages)+len(n.folders)+len(n.slugs) == 0 {
		return nil
	}
	sources := core.FromSources(v.Snapshot, sourcesIndex{}, func(*snapshot.Snapshot, string) []bool { return []bool{true} })
	site := Of(v.Snapshot)
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		if !isSearched(v, file) {
			continue
		}
		text, err := snapshot.Text(v.State, v.State.Latest(file))
		if err != nil || len(text) > maxBytes || !n.mayBeIn(text) {
			continue
		}
		earlier := text
		if before.Latest(file).Hash() != v.State.Latest(file).Hash() {
			earlier, _ = snapshot.Text(before, before.Latest(file)) // a file that cannot be read has had no lines
		}
		search := n.searchIn(site, file)
		for i, line := range strings.Split(text, "\n") {
			if name := search.onLine(line); name != "" && strings.Contains(earlier, line) {
				found = append(found, core.Mention{Path: file, Line: i + 1, Text: name})
			}
		}
	}
	return found
}

// mayBeIn is a quick look for a few names.
func (n oldNames) mayBeIn(text string) bool {
	const few = 16
	if len(n.pages) > few || len(n.folders) > 0 || strings.Contains(text, "%") {
		return true
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(n.pages)), maps.Keys(n.slugs))
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, path.Base(name)) })
}

// isSearched reports whether a mention in a file may be shown. Whoever names a page
// chooses what is searched for, so only an editor learns of templates and settings.
func isSearched(v *core.View, file string) bool {
	switch core.KindOf(v.Snapshot, file) {
	case "", core.AssetKind, core.DataKind, core.SettingsKind:
		return v.Caller.Has(access.Editor)
	default:
		return v.MayReadFile(file)
	}
}
