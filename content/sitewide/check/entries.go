package check

import (
	"fmt"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/repo/parallel"
)

// suspect is an entry that can be read, and what has been found wrong with it.
type suspect struct {
	*snapshot.Entry
	site        *snapshot.Snapshot
	links       *links.Site
	isBystander bool
	found       *[]Finding
	placed      *placed
}

// report notes a fault of the entry as a whole.
func (e suspect) report(isWarning bool, format string, args ...any) {
	*e.found = append(*e.found, Finding{Warning: isWarning, Path: fileOf(e.Entry), Subject: e.ID, Message: fmt.Sprintf(format, args...)})
}

func eachEntry(examinations ...func(suspect)) Rule {
	return func(s *snapshot.Snapshot, in Scope) (found []Finding) {
		var suspects []suspect
		resolver := links.Of(s)
		in.Each(s, func(e *snapshot.Entry, isBystander bool) {
			if e.Problem == nil {
				suspects = append(suspects, suspect{e, s, resolver, isBystander, new([]Finding), new(placed)})
			}
		})
		parallel.Each(suspects, func(e suspect) {
			for _, examine := range examinations {
				examine(e)
			}
		})
		for _, e := range suspects {
			found = append(found, *e.found...)
		}
		return found
	}
}

func sharedSlug(e suspect) {
	if e.Slug == "" || e.Trashed != nil {
		return
	}
	for other := range e.site.WithSlugIn(e.Collection, e.Slug, e.Locale) {
		if other.ID != e.ID && other.Trashed == nil && other.Place().Date == e.Place().Date {
			e.report(false, "This entry and %s both have the slug %q. Rename one of them.", fileOf(other), e.Slug)
		}
	}
}

// strandedEdits finds drafts that cannot be published as they are.
func strandedEdits(e suspect) {
	switch {
	case e.Trashed != nil && e.Draft != nil:
		e.report(false, "%s is in the trash, where the edits in its draft would be lost. Restore it, then make them again.",
			e.Name())
	case len(e.Clashes()) > 0:
		e.report(true,
			"The pending draft of %s has changed values that have also changed live. Set each again with content_update, or discard the draft.",
			e.Name())
	}
}

const repeatedKey = "The key %q is there twice, and only this one counts. Remove the other."

func repeatedKeys(e suspect) {
	if e.File == nil {
		return
	}
	for _, repeat := range e.File.Repeated() {
		*e.found = append(*e.found, Finding{Warning: true, Path: e.Path, Line: repeat.Line, Subject: e.ID, Message: fmt.Sprintf(repeatedKey, repeat.Key)})
	}
}

// misfits finds values that the schema does not allow. That is only a warning
// for what is not live, and for entries that a definition has changed under.
func misfits(e suspect) {
	if e.Trashed != nil {
		return
	}
	c, doc := e.site.Collection(e.Collection), e.Live()
	if doc == nil {
		doc = e.Working
	}
	for _, issue := range c.ValidateStored(entries.Stored(c, doc), e.site.BlockType) {
		e.reportAt(doc, place{field: issue.Path}, e.Live() == nil || e.isBystander, "%s. Correct the entry, or the field in %s.", issue.Message, config.CollectionPath(c.Slug))
	}
}

// unbuildable finds what would stop the generator. That is only a warning for a draft which it does not see.
func unbuildable(e suspect) {
	for _, doc := range textsOf(e.Entry) {
		for _, issue := range e.site.Generator.Demands(snapshot.WithText(e.site.Page(e.Entry), doc)).Unmet {
			e.reportAt(doc, place{field: issue.Path}, doc != e.File, "%s", issue.Message)
		}
	}
}

func sharedValues(e suspect) {
	c := e.site.Collection(e.Collection)
	for _, f := range c.Fields {
		if !f.Unique {
			continue
		}
		own := entries.UniqueValue(c, e.Live(), f.Slug)
		if own == "" {
			continue
		}
		for id := range entries.UniqueHolders(e.site, c, f.Slug, e.Locale, own) {
			if other := e.site.Entry(id); id != e.ID && entries.UniqueValue(c, other.Live(), f.Slug) == own {
				e.reportAt(e.File, place{field: f.Slug}, false,
					"%s must be unique, and %s has the same value. Change one of them.",
					f.Slug, other.Name())
				break
			}
		}
	}
}
