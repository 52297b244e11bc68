package moves

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema"
)

// rehome moves the collections whose whole folder is moving to a new one. They
// keep their slug and their fields. It returns their slugs.
func (p *plan) rehome(tx *core.Tx) (slugs []string, err error) {
	for range tx.State.Files(p.to + "/") {
		return nil, nil // the entries join what is there
	}
	var moving []*schema.Collection
	for _, c := range tx.Collections {
		next := p.following(tx.Snapshot, c)
		if next == nil {
			continue
		}
		if err := p.checkHome(tx, next); err != nil {
			return nil, err
		}
		moving, slugs = append(moving, next), append(slugs, c.Slug)
	}
	for _, next := range moving {
		if err := entries.Rehome(tx, next); err != nil {
			return nil, err
		}
	}
	return slugs, nil
}

// following returns a collection's definition after the move, or nil unless all of it moves.
func (p *plan) following(s *snapshot.Snapshot, c *schema.Collection) *schema.Collection {
	was, now := "/"+p.from+"/", "/"+p.to+"/"
	for { // what both start with may be a token in the template
		shared, _, _ := strings.Cut(was[1:], "/")
		if strings.Contains("/"+c.Path, was) || !strings.HasPrefix(now, "/"+shared+"/") || len(was) == len(shared)+2 || len(now) == len(shared)+2 {
			break
		}
		was, now = was[len(shared)+1:], now[len(shared)+1:]
	}
	staying := 0
	for e := range s.In(c.Slug) {
		if e.Trashed == nil {
			staying++
		}
	}
	all := staying
	for _, step := range p.steps {
		if step.entry.Collection == c.Slug && snapshot.Inside(p.from, step.model) {
			staying--
		}
	}
	if all == 0 || staying > 0 || !strings.Contains("/"+c.Path, was) {
		return nil
	}
	next := *c
	next.Path, next.Exclude = strings.ReplaceAll("/"+c.Path, was, now)[1:], slices.Clone(c.Exclude)
	for i, excluded := range next.Exclude {
		if snapshot.Inside(p.from, excluded) {
			next.Exclude[i] = p.to + excluded[len(p.from):]
		}
	}
	next.URLPattern = p.urlPattern(s, c)
	return &next
}

// urlPattern follows the folder where the pattern spells it.
func (p *plan) urlPattern(s *snapshot.Snapshot, c *schema.Collection) string {
	was, now := inContent(s, p.from), inContent(s, p.to)
	return strings.Replace(c.URLPattern, was+"/", now+"/", 1)
}

// inContent returns a stem as "/a/b", from the content folder of its locale.
func inContent(s *snapshot.Snapshot, stem string) string {
	rest := "/" + strings.TrimPrefix(stem, s.Config.Folders.Content+"/")
	for _, locale := range s.Config.Locales.All() {
		if _, after, found := strings.Cut(rest, "/"+cmp.Or(s.Config.Locales.Folders[locale], locale)+"/"); found {
			return "/" + after
		}
	}
	return rest
}

// checkHome keeps a collection where entries may be already, so that a move opens no other folder to tools.
func (p *plan) checkHome(tx *core.Tx, next *schema.Collection) error {
	if err := tx.Caller.RequireRole(access.Editor, "move a whole collection"); err != nil {
		return err
	}
	f := tx.Config.Folders
	routed, _ := tx.Router.Route(p.steps[0].wanted)
	isOther := func(folder string) bool {
		return schema.FoldName(folder) == schema.FoldName(p.to) || snapshot.Inside(folder, p.to) && !snapshot.Inside(folder, p.from)
	}
	isPrivate := strings.Contains("/"+p.to, "/_") && !strings.Contains("/"+p.from, "/_") // as are Jekyll's layouts and plugins
	if routed == nil && (isPrivate || !snapshot.Inside(f.Content, p.to)) || slices.ContainsFunc([]string{f.Data, f.Media, f.Documents, f.Storage, f.Components, f.Pages}, isOther) {
		return fault.New(fault.Validation, "%s is not a folder for entries. Choose one inside %s.", p.to, f.Content)
	}
	for other := range tx.Below(p.to) {
		return fault.New(fault.SlugConflict, "%s is taken by %s, perhaps in another case or by a draft. Choose another folder.", p.to, path.Dir(other.Path))
	}
	return core.Explain("", next.Check())
}
