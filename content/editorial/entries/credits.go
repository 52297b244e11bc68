package entries

import (
	"slices"
	"strconv"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

const roleKey = "role"

// Credit is a byline on an entry.
type Credit struct {
	Byline    roster.Info `json:"byline"`
	SortOrder int         `json:"sortOrder"`
	RoleLabel *string     `json:"roleLabel"`
	Source    string      `json:"source" enum:"explicit,inferred"`
}

// Credits are an entry's bylines that exist in its locale.
type Credits struct {
	Bylines []Credit     `json:"bylines"`
	Byline  *roster.Info `json:"byline" doc:"The first of bylines."`
}

// credits also returns the translation group of the first byline that the file
// names. An entry that names none is credited to its owner's.
func (p presenter) credits(e *snapshot.Entry, stored any) (credits Credits, primary *string) {
	items := value.AsList(stored)
	if own := p.bylines.OfUser(e.Record.Owner, e.Locale); own != nil && len(items) == 0 {
		credits.Bylines = []Credit{{Byline: roster.InfoOf(p.Snapshot, own), Source: "inferred"}}
	}
	for i, item := range items {
		named := p.bylines.Resolve(nameOf(item), e.Locale)
		if named == nil {
			continue
		}
		if primary == nil {
			primary = new(named.Group)
		}
		if b := p.bylines.Translation(named.Group, e.Locale); b != nil {
			credits.Bylines = append(credits.Bylines, Credit{roster.InfoOf(p.Snapshot, b), i, core.OrNull(roleOf(item)), "explicit"})
		}
	}
	if credits.Bylines != nil {
		credits.Byline = &credits.Bylines[0].Byline
	}
	return credits, primary
}

func roleOf(item any) string {
	object, _ := item.(value.Object)
	return object.String(roleKey)
}

// CreditInput credits a byline.
type CreditInput struct {
	BylineID  string            `json:"bylineId"`
	RoleLabel value.Opt[string] `json:"roleLabel,omitzero"`
}

// creditsPatch replaces the credits. One that the file has keeps its spelling.
func (w valueWriter) creditsPatch(doc *codec.Document, sent []CreditInput) (_ value.Object, issues []schema.Issue) {
	key, bylines, locale := w.collection.KeyOfBylines(), roster.Of(w.tx.Snapshot), w.locale
	if key == "" && len(sent) > 0 {
		return nil, []schema.Issue{issueAt("bylines", schema.IssueCustom, "is a field of %s: set bylinesKey with schema_update_collection", w.collection.Slug)}
	} else if key == "" {
		return nil, nil
	}
	had := value.AsList(held(doc, key))
	var items []any
	var groups []string
	for i, credit := range sent {
		b, role := bylines.Resolve(credit.BylineID, locale), credit.RoleLabel.Value
		if b == nil {
			issues = append(issues, issueAt("bylines."+strconv.Itoa(i)+".bylineId", schema.IssueReferenceNotFound, "is %.200q, which is no byline: byline_list shows what is there", credit.BylineID))
			continue
		}
		if slices.Contains(groups, b.Group) {
			continue
		}
		var item any = bylines.Spell(b.Group, locale)
		if at := slices.IndexFunc(had, func(old any) bool {
			named := bylines.Resolve(nameOf(old), locale)
			return named != nil && named.Group == b.Group && roleOf(old) == role
		}); at >= 0 {
			item = had[at]
		} else if role != "" {
			item = value.Object{{Key: nameKey, Value: item}, {Key: roleKey, Value: role}}
		}
		items, groups = append(items, item), append(groups, b.Group)
	}
	return listPatch(key, held(doc, key), items), issues
}
