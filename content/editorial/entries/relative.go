package entries

import (
	"path"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/codec"
)

// relativePath finds what starts with ./ or ../ wherever it stands, be that
// front matter, a shortcode or an import, and the target of any Markdown link.
var relativePath = regexp.MustCompile(`([\s("'<=\[]\.\.?/|\]\([\pL\pN_])[^\s"'()<>\]#?,]*`)

// keepRelativePaths respells the paths that lead from a moved page to files which stay behind.
func (e *editing) keepRelativePaths() error {
	if e.old == nil || path.Dir(e.old.Path) == path.Dir(e.path) {
		return nil
	}
	from, comesAlong := path.Dir(e.old.Path), map[string]bool{}
	if e.place.Bundle {
		for _, a := range bundleAt(e.tx, e.old.Path, e.id).assets() {
			comesAlong[from+"/"+a.name] = true
		}
	}
	respell := func(match string) string {
		start := 1
		if match[0] == ']' {
			start = 2
		}
		target := path.Join(from, match[start:])
		file := media.PathIn(target)
		if comesAlong[file] || file == e.old.Path || !e.tx.State.Latest(file).Exists() && !e.tx.State.Latest(snapshot.Shelved(file)).Exists() {
			return match
		}
		if path.Join(path.Dir(e.path), match[start:]) == target {
			return match
		}
		return match[:start] + media.PathFrom(e.path, target)
	}
	return e.editTexts(func(doc *codec.Document) (*codec.Document, error) {
		source := relativePath.ReplaceAllStringFunc(doc.Source(), respell)
		if source == doc.Source() || strings.ContainsAny(from, `"'`) { // which would end a quoted path early
			return doc, nil
		}
		return codec.Parse(e.path, source)
	})
}
