package documents

import (
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// Check is the rule that finds definitions that are not valid, and documents that do not fit theirs.
func Check(s *snapshot.Snapshot, in check.Scope) (found []check.Finding) {
	redefined := in.Touches(config.DocumentSchemasDir)
	for _, c := range collectionsOf(s) {
		paths := in.Paths
		if redefined {
			found, paths = append(found, check.Problems(c.problem)...), s.ChangedUnder(nil, c.folder(s)+"/")
		}
		if c.rules != nil {
			found = append(found, c.misfits(s, paths)...)
		}
	}
	return found
}

func (c *collection) misfits(s *snapshot.Snapshot, paths []string) (found []check.Finding) {
	folder := c.folder(s)
	for _, file := range paths {
		if snapshot.YAMLStem(folder, file) == "" || !s.State.Latest(file).Exists() {
			continue
		}
		document, problem := parse(s.State, s.State.Latest(file))
		if problem != nil { // another rule reports it
			continue
		}
		breaches, _ := c.breaches(document.Fields, access.Fields{access.Every})
		locator := markup.NewLocator(document)
		for _, b := range breaches { // a finding may go into a pull request, so it quotes no value
			found = append(found, check.Finding{
				Path: file, Line: locator.PathLine(strings.Join(b.Path, ".")),
				Message: b.Pointer() + " fails the rule " + b.Keyword + " of the collection's schema. Correct the value, or the schema.",
			})
		}
	}
	return found
}
