package generator

import (
	"path"
	"slices"
	"strings"
)

// wrappers are folders that say nothing about the pages in them.
var wrappers = []string{"content", "docs", "files", "pages", "site", "src", "website", "www"}

// Survey takes the site for a folder of Markdown.
func (Defaults) Survey(l *Layout) {
	l.Content = l.Root
	for inner := l.wrapperIn(l.Content); inner != ""; inner = l.wrapperIn(inner) {
		l.Content = inner
	}
	if !l.Markdown.HasFolder(l.Root) {
		l.Content = l.At("content")
	}
	l.Data, l.OwnDraftKeys = l.At("data"), true
	l.ChooseMedia(l.Root, l.At("assets"), l.At("static"), l.At("public"), l.Content)
	l.AddWithLocales(Area{Dir: l.Content, Name: "pages", Sections: true, Exclude: l.projectParts(l.Content)})
	l.AddSuffixLocales()
}

// projectParts lists the files and folders in dir that are about the project, if dir is its top.
func (l *Layout) projectParts(dir string) []string {
	if dir != l.Root {
		return nil
	}
	exclude := []string{path.Join(dir, "README.md")}
	for _, file := range l.Markdown.Under(dir) {
		name, _, nested := strings.Cut(Relative(dir, file), "/")
		if nested && Machinery[name] != "" || !nested && ProjectFile.MatchString(name) {
			exclude = append(exclude, path.Join(dir, name))
		}
	}
	return slices.Compact(exclude)
}

// wrapperIn returns the wrapper in dir that holds all of its pages, or "".
func (l *Layout) wrapperIn(dir string) string {
	exclude := l.projectParts(dir)
	pages := slices.DeleteFunc(slices.Clone(l.Markdown.Under(dir)), func(file string) bool {
		return slices.ContainsFunc(exclude, func(other string) bool { return Within(other, file) })
	})
	for _, name := range wrappers {
		if inner := path.Join(dir, name); len(pages) > 0 && len(pages.Under(inner)) == len(pages) {
			return inner
		}
	}
	return ""
}
