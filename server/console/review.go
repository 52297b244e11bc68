package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

const itemsPerPage = 50

type changeGroup struct {
	Label   string
	Changes []changes.Info
}

func showInbox(v *request) error {
	page, err := call[changes.Page](v.client, "change_list", changes.ListInput{All: v.Query("all") != "", Paging: core.Paging{Limit: 100, Cursor: v.Query("cursor")}})
	if err != nil {
		return err
	}
	slices.SortStableFunc(page.Items, func(a, b changes.Info) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	groups := []changeGroup{{Label: "Ready for review"}, {Label: "Still being written"}, {Label: "Merged and closed"}}
	for _, change := range page.Items {
		group := &groups[2]
		if i := slices.Index([]changes.State{changes.Submitted, changes.Open}, change.State); i >= 0 {
			group = &groups[i]
		}
		group.Changes = append(group.Changes, change)
	}
	return v.render("inbox", "Review", struct {
		*request
		Groups []changeGroup
		Next   string
	}{v, slices.DeleteFunc(groups, func(g changeGroup) bool { return g.Changes == nil }), page.NextCursor})
}

// proof is a change laid out for its reviewer.
type proof struct {
	*request
	changes.Detail
	IsOpen bool
	// Head is the commit that the page shows, and the only one that its buttons act on.
	Head  string
	Shown []proofItem
	// Records are Galley's own files, which matter less.
	Records []proofItem
	Next    string
}

type proofItem struct {
	changes.Shown
	Differences []difference
	Pictures    []picture
	// Page is set for a page's file, and Preview if the change leaves it one.
	Page    *treeNode
	Preview string
}

func showChange(v *request) (err error) {
	p, id := proof{request: v}, v.r.PathValue("author")+"/"+v.r.PathValue("number")
	p.Detail, err = call[changes.Detail](v.client, "change_get", changes.Target{Change: id})
	if err != nil {
		return err
	}
	p.IsOpen = p.Change.State == changes.Open || p.Change.State == changes.Submitted
	if p.IsOpen {
		view, err := v.Site.View(v.Person, id)
		if err == nil {
			err = p.addItems(view)
		}
		if err != nil {
			return err
		}
	}
	return v.render("change", cmp.Or(p.Change.Title, id), p)
}

func (p *proof) addItems(view *core.View) error {
	// If the change moved on while it was read, the older commit makes a verdict fail.
	// From a later page of items, it stays the commit that the first page showed.
	p.Head = cmp.Or(p.Query("head"), p.Change.Head)
	items, err := changes.Show(view)
	if err != nil {
		return err
	}
	from, _ := strconv.Atoi(p.Query("cursor"))
	from = min(max(from, 0), len(items))
	items = items[from:]
	if len(items) > itemsPerPage {
		items, p.Next = items[:itemsPerPage], strconv.Itoa(from+itemsPerPage)
	}
	for _, item := range items {
		if shown := p.layOut(view, item); isRecord(item) {
			p.Records = append(p.Records, shown)
		} else {
			p.Shown = append(p.Shown, shown)
		}
	}
	return nil
}

func isRecord(item changes.Shown) bool {
	return item.IsFile && (snapshot.Inside(config.Dir+"/media", item.Name) || snapshot.Inside(config.Dir+"/published", item.Name))
}

func (p *proof) layOut(view *core.View, item changes.Shown) proofItem {
	laid, sides := proofItem{Shown: item}, sides{view.Main, view.Snapshot, p.Change.ID}
	var c *schema.Collection
	switch {
	case item.Withheld:
		return laid
	case !item.IsFile:
		slug, _, _ := strings.Cut(item.Name, "/")
		c = cmp.Or(view.Collection(slug), view.Main.Collection(slug))
	default:
		laid.Pictures = sides.pictures([]string{item.Name}, []string{item.Name})
		name := snapshot.YAMLStem(view.Config.Folders.Pages, item.Name)
		laid.Page = p.comparePage(view, name)
		if laid.Page != nil && laid.Page.Mark != removed {
			laid.Preview = link("pages", name, "preview") + "?change=" + url.QueryEscape(sides.change)
		}
	}
	for _, f := range item.Fields {
		laid.Differences = append(laid.Differences, sides.difference(c, f.Name, f.Before, f.After))
	}
	return laid
}

// Reviews reports whether the person may merge.
func (p proof) Reviews() bool { return core.Reviews(p.Person) }

// Blocked reports whether a merge would be refused.
func (p proof) Blocked() bool {
	return p.ItemCount == 0 || len(p.Conflicts) > 0 || len(check.Errors(p.Findings)) > 0
}

// Text is a value of a conflict as a person reads it.
func (proof) Text(v value.Any) string { return shown(v.Value) }
