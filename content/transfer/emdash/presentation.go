package emdash

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/schema/value"
)

func (c *conversion) putMenus(tx *core.Tx) error {
	items, taken := groupBy(c.menuItems, func(item *menuItem) string { return item.MenuID }), slugs{}
	for _, m := range c.menus {
		locale := c.locale(m.translated)
		target := menus.Target{Name: c.claim(taken, &m.row, locale, m.Name, true), Locale: locale}
		file := menufile.Path(tx.Snapshot, target.Name, locale)
		c.born[file] = m.CreatedAt.time()
		if err := cmp.Or(core.PutYAML(tx, file, &menufile.Content{Label: m.Label}), tx.Refresh()); err != nil {
			return err
		}
		_, err := menus.SetItems(tx, menus.SetItemsInput{Target: target, Items: c.itemsOf(tx, target, items[m.ID])})
		c.refuse(&m.row, err)
		delete(items, m.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(items)) {
		c.dangles(&items[id][0].row, "menu")
	}
	return nil
}

// itemsOf lists a menu's items, each parent before its children. Those of an
// item that leads nowhere take its place.
func (c *conversion) itemsOf(tx *core.Tx, target menus.Target, all []*menuItem) (listed []menus.ItemInput) {
	slices.SortStableFunc(all, func(a, b *menuItem) int { return cmp.Compare(a.SortOrder, b.SortOrder) })
	children := groupBy(all, func(item *menuItem) string { return item.ParentID })
	var list func(parentID string, parent *int)
	list = func(parentID string, parent *int) {
		own := children[parentID]
		delete(children, parentID)
		for _, item := range own {
			in := c.linkOf(item, target.Locale)
			_, err := tx.Site.DryRun(tx.Snapshot, tx.Caller, tx.Now, func(trial *core.Tx) error {
				_, err := menus.SetItems(trial, menus.SetItemsInput{Target: target, Items: []menus.ItemInput{in}})
				return err
			})
			if err != nil {
				c.setAside(&item.row, "leads nowhere, or to an unsafe address")
				list(item.ID, parent)
				continue
			}
			in.ParentIndex = parent
			listed = append(listed, in)
			list(item.ID, new(len(listed)-1))
		}
	}
	list("", nil)
	for _, item := range all {
		if children[item.ParentID] != nil {
			c.setAside(&item.row, "has no parent in its menu")
		}
	}
	return listed
}

func (c *conversion) linkOf(item *menuItem, locale string) menus.ItemInput {
	in := menus.ItemInput{
		Label: item.Label, Type: item.Type, CustomURL: withMedia(c.site, item.CustomURL), ReferenceCollection: item.ReferenceCollection,
		ReferenceID: item.ReferenceGroup, TitleAttr: item.TitleAttr, Target: item.Target, CSSClasses: item.CSSClasses,
	}
	if terms := c.termsByGroup[item.ReferenceGroup]; item.Type == "taxonomy" && terms != nil {
		in.ReferenceCollection = terms[0].Taxonomy
	} else if target := c.referent(item.ReferenceGroup, locale); target != nil {
		in.ReferenceCollection, in.ReferenceID = target.Collection.Slug, target.ID
	}
	return in
}

// putSettings lets EmDash's older keys for title and tagline go first, so that the newer ones count.
func (c *conversion) putSettings(tx *core.Tx) error {
	for _, s := range slices.SortedFunc(slices.Values(c.settings), func(a, b *setting) int { return strings.Compare(a.ID, b.ID) }) {
		key := strings.TrimPrefix(strings.TrimPrefix(s.ID, "emdash:site_"), "site:")
		if s.ID == "emdash:locale" { // the manifest has it too
			continue
		}
		var in settings.Input
		text, err := json.Marshal(value.Object{{Key: key, Value: withMediaIn(tx.Snapshot, s.Value.Value)}})
		if err == nil && json.Unmarshal(text, &in, json.RejectUnknownMembers(true)) != nil {
			c.setAside(&s.row, "has parts that Galley does not know")
			err = json.Unmarshal(text, &in)
			if err != nil {
				continue
			}
		}
		in.URL, in.Staging = nil, nil
		if err == nil {
			_, err = settings.Update(tx, in)
		}
		if err != nil {
			c.setAside(&s.row, "has a value that Galley cannot use")
		}
		if err := tx.Refresh(); err != nil {
			return err
		}
	}
	return nil
}
