package navigation

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/generator"
)

// DeadLink is one in the navigation that stands for no page of the site.
type DeadLink struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Target string `json:"target"`
	// IsDraft is set if there is such a page, which is not published.
	IsDraft bool `json:"draft,omitzero"`
	// BreaksBuild is set if the generator is known to refuse the link.
	BreaksBuild bool `json:"breaksBuild,omitzero"`
}

// DeadLinks looks at the files for which wanted holds. It leaves out what only a theme or a plugin may have a page for.
func DeadLinks(s *snapshot.Snapshot, wanted func(file string) bool) (dead []DeadLink) {
	for _, f := range filesOf(s) {
		if !wanted(f.Path) {
			continue
		}
		for _, l := range f.links {
			if found, isDead := l.check(s); isDead {
				dead = append(dead, found)
			}
		}
	}
	return dead
}

// NewDeadLinks returns the first few that a file has after an edit and did not have before it.
func NewDeadLinks(before, after *snapshot.Snapshot, file string) []DeadLink {
	const few = 20
	isFile := func(other string) bool { return other == file }
	dead := DeadLinks(after, isFile)
	if len(dead) > 0 {
		old := DeadLinks(before, isFile)
		dead = slices.DeleteFunc(dead, func(l DeadLink) bool {
			return slices.ContainsFunc(old, func(was DeadLink) bool { return was.Target == l.Target })
		})
	}
	if len(dead) == 0 {
		return nil
	}
	return dead[:min(len(dead), few)]
}

func (l *link) check(s *snapshot.Snapshot) (found DeadLink, isDead bool) {
	spelled := spellings(s.Generator, l.naming, l.text())
	if len(spelled) == 0 || l.naming == generator.ByFolder || l.place.Redirects {
		return found, false
	}
	for _, one := range spelled {
		for _, e := range entriesNamed(s, one.name) {
			if e.Live() != nil || e.File != nil && one.naming == generator.ByDocumentID {
				return found, false
			}
			found.IsDraft = true
		}
	}
	if !found.IsDraft && !isJudged(s, l, spelled[0]) {
		return found, false
	}
	found.Path, found.Target = l.file.Path, l.text()
	found.Line, _ = l.file.Line(l.node)
	found.BreaksBuild = l.place.Strict && spelled[0].naming == generator.ByDocumentID
	return found, true
}

// isJudged reports whether a name that no entry has is surely dead: the site has names of
// its kind, no redirect or other file accounts for it, and no build may make it.
func isJudged(s *snapshot.Snapshot, l *link, spelled spelling) bool {
	isPage := spelled.text != "" && (path.Ext(spelled.text) == "" || spelled.naming == generator.ByFile && path.Ext(spelled.text) == ".md")
	if !isPage || !l.place.Complete || len(entriesNamed(s, name{naming: spelled.naming, text: anyName})) == 0 {
		return false
	}
	if len(entries.Claimants(s, "/"+spelled.text, s.Config.Locales.Default)) > 0 ||
		sitefiles.NameMayBeGenerated(s, spelled.text) {
		return false
	}
	return !slices.ContainsFunc(slices.Concat(s.Generator.Content, s.Generator.Static), func(folder string) bool {
		for r := range s.State.Files(path.Join(folder, spelled.text)) {
			rest := r.Path[len(path.Join(folder, spelled.text)):]
			if s.AtFile(r.Path) == nil && (rest == path.Ext(r.Path) || rest == "" || generator.Stem(rest) == "/index") {
				return true
			}
		}
		return false
	})
}

// anyName stands in the index for every name of a naming.
const anyName = "\x00"

type namesIndex struct{}

func (n name) key() string { return string(rune('0'+n.naming)) + n.text }

// entriesNamed returns the first few entries outside the trash that have a name.
func entriesNamed(s *snapshot.Snapshot, wanted name) (found []*snapshot.Entry) {
	const few = 100
	holders := snapshot.Holders(s, namesIndex{}, "", func(e *snapshot.Entry) (keys []string) {
		if e.Trashed != nil {
			return nil
		}
		for _, n := range namesOf(s, e) {
			keys = append(keys, n.key(), name{n.naming, anyName}.key())
		}
		return keys
	})
	for id := range holders.With(wanted.key()) {
		found = append(found, s.Entry(id))
		if len(found) == few {
			break
		}
	}
	return found
}
