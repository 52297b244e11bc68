package mkdocs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

var pageExtensions = strings.Fields(".md .markdown .mdown .mkdn .mkd")

func (m *model) reads(file string) bool {
	return generator.Within(m.docs, file) && slices.Contains(pageExtensions, path.Ext(file))
}

func (m *model) Address(r *generator.Repository, p generator.Page) generator.Address {
	if !m.reads(p.Path) {
		return generator.Unknown("MkDocs does not read its files as pages")
	}
	stem := generator.Stem(generator.Relative(m.docs, p.Path))
	if b := m.blogOf(p.Path); b != nil {
		var why string
		stem, why = b.pathOf(p, m.metaOf(r, p))
		if why != "" {
			return generator.Address{Unknown: why, Own: true}
		}
	}
	dir, name := path.Split("/" + m.localized(stem))
	usesFolders, isSet := generator.Truth(m.settings.Get("use_directory_urls"))
	if name == "README" {
		name = "index"
	}
	switch {
	case isSet && !usesFolders:
		return generator.Address{URL: dir + name + ".html"}
	case name == "index":
		return generator.Address{URL: dir}
	}
	return generator.Address{URL: dir + name + "/"}
}

// localized puts a page's locale first, unless that is the default.
func (m *model) localized(stem string) string {
	locale, rest := strings.TrimPrefix(path.Ext(stem), "."), generator.Stem(stem)
	if m.hasLocaleFolders {
		locale, rest, _ = strings.Cut(stem, "/")
	}
	switch {
	case locale == "" || !slices.Contains(m.locales, locale):
		return stem
	case locale == m.defaultLocale:
		return rest
	}
	return locale + "/" + rest
}

func (m *model) Standing(r *generator.Repository, p generator.Page) (s generator.Standing) {
	if !m.reads(p.Path) {
		return m.Defaults.Standing(r, p)
	}
	blog := m.blogOf(p.Path)
	names := strings.Split(generator.Relative(m.docs, p.Path), "/")
	switch {
	case m.excluded.Match(names, false):
		s.Never = "exclude_docs has its file"
	case m.drafts.Match(names, false):
		s.Draft, s.DraftBy = true, "draft_docs in "+m.files[0]
	case blog != nil:
		return blog.standing(m.metaOf(r, p))
	case m.rival(r, p.Path, "README", "index") != "":
		s.Never = "the index file beside it takes its URL"
	}
	return s
}

// rival returns the file beside one that is named own which has the other name and is built, or "".
func (m *model) rival(r *generator.Repository, file, own, other string) string {
	if generator.Stem(path.Base(file)) != own {
		return ""
	}
	found := r.First(path.Dir(file), generator.WithExtensions([]string{other}, pageExtensions...)...)
	if found == "" || m.excluded.Match(strings.Split(generator.Relative(m.docs, found), "/"), false) {
		return ""
	}
	return found
}

func (m *model) Hides(r *generator.Repository, file string) string {
	switch {
	case !m.reads(file) || m.blogOf(file) != nil:
		return ""
	case m.rival(r, file, "index", "README") != "" || m.rival(r, file, "README", "index") != "":
		return "MkDocs builds only one of README and index in a folder"
	case m.excluded.Match(strings.Split(generator.Relative(m.docs, file), "/"), false):
		return "MkDocs excludes it"
	}
	return ""
}

type folderKey string

const metaFile = ".meta.yml"

// metaOf returns a page's front matter over what Material's meta plugin gives it.
func (m *model) metaOf(r *generator.Repository, p generator.Page) generator.Table {
	if !m.hasPlugin("meta") {
		return generator.Table(p.Fields)
	}
	return generator.Table(p.Fields).Over(m.folderMeta(r, path.Dir(p.Path)))
}

func (m *model) folderMeta(r *generator.Repository, dir string) generator.Table {
	return generator.Remember(r, folderKey(dir), func() generator.Table {
		own := r.Table(path.Join(dir, metaFile))
		if dir == m.docs {
			return own
		}
		return own.Over(m.folderMeta(r, path.Dir(dir)))
	})
}

func (m *model) Inheritance(r *generator.Repository, file string) (string, bool) {
	if path.Base(file) != metaFile {
		return "", false
	}
	return fmt.Sprint(r.Table(file)), true
}
