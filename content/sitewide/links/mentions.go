package links

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// oldNames are what settings, templates and data may call the pages that a write has moved or removed.
// None has a slash at either end, or a page's extension.
type oldNames struct {
	pages map[string]bool
	// folders have no page left in them.
	folders map[string]bool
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
	names := append(s.pathsTo(e.Path), e.Slug)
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
	old := oldNames{map[string]bool{}, map[string]bool{}}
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

// in returns the old name that a value has, or "". A single word counts only as the whole value.
func (n oldNames) in(value string) string {
	if _, afterScheme, hasHost := strings.Cut(value, "://"); hasHost {
		_, value, _ = strings.Cut(afterScheme, "/")
	}
	whole := plainName(media.PathIn(value))
	for name := whole; name != ""; _, name, _ = strings.Cut(name, "/") {
		if n.pages[name] && (name == whole || strings.Contains(name, "/")) {
			return name
		}
	}
	for folder := whole; folder != "." && folder != ""; folder = path.Dir(folder) {
		if n.folders[folder] {
			return folder
		}
	}
	return ""
}

// valuesIn returns what may be a page's name in a line of settings, data or a template.
func valuesIn(line string) (values []string) {
	for _, quote := range [...]string{`"`, "'", "`"} {
		for i, part := range strings.Split(line, quote) {
			if i%2 == 1 {
				values = append(values, part)
			}
		}
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\"'`()[]{}<>,=", r) }) {
		if strings.Contains(word, "/") || schema.IsMarkdown(word) {
			values = append(values, word)
		}
	}
	if at := max(strings.LastIndex(line, ": "), strings.Index(line, "- ")); at >= 0 { // a plain value of YAML
		values = append(values, strings.TrimSpace(line[at+2:]))
	}
	return values
}

type sourcesIndex struct{}

// mentionsIn finds the names in files that are not entries, on the lines that were there before the
// write: a new one is a redirect. It gives the name alone, since the caller may have no right to read the file.
func (n oldNames) mentionsIn(v *core.View, before *history.State) (found []core.Mention) {
	const maxBytes = 1 << 20
	if len(n.pages)+len(n.folders) == 0 {
		return nil
	}
	sources := core.FromSources(v.Snapshot, sourcesIndex{}, func(*snapshot.Snapshot, string) []bool { return []bool{true} })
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
		for i, line := range strings.Split(text, "\n") {
			if name := n.onLine(line); name != "" && strings.Contains(earlier, line) {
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
	for name := range n.pages {
		if strings.Contains(text, name) {
			return true
		}
	}
	return false
}

func (n oldNames) onLine(line string) string {
	for _, value := range valuesIn(line) {
		if len(value) > maxNameBytes {
			continue
		}
		if name := n.in(value); name != "" {
			return name
		}
	}
	return ""
}

// maxNameBytes is more than the address of any page.
const maxNameBytes = 1024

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
