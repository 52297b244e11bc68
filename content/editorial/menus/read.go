package menus

import (
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
)

// ListInput are the arguments of List.
type ListInput struct {
	Locale string `json:"locale,omitzero"`
}

// Listed is a menu in a list.
type Listed struct {
	Menu      `json:",embed"`
	ItemCount int               `json:"itemCount"`
	Problem   *snapshot.Problem `json:"problem,omitzero" doc:"Why its file cannot be read."`
}

// List returns Galley's menus by name and locale, and then those that the site keeps in its own files.
func List(v *core.View, in ListInput) (list []Listed, err error) {
	for _, f := range menufile.All(v.Snapshot) {
		if inLocale(f, in.Locale) {
			list = append(list, Listed{describe(v.Snapshot, f), count(f.Items), f.Problem})
		}
	}
	if in.Locale == "" || strings.EqualFold(in.Locale, v.Config.Locales.Default) {
		for _, own := range ownMenus(v) {
			list = append(list, Listed{Menu: describeOwn(v.Snapshot, own), ItemCount: count(asStored(own.Items))})
		}
	}
	return list, nil
}

func count(items []menufile.Item) int {
	n := len(items)
	for _, item := range items {
		n += count(item.Children)
	}
	return n
}

// Detail is a menu with its items, each followed by its children.
type Detail struct {
	Menu  `json:",embed"`
	Items []Item `json:"items"`
}

// Item is a link of a menu as tools return it.
type Item struct {
	ID                  string    `json:"id"`
	MenuID              string    `json:"menuId"`
	ParentID            *string   `json:"parentId"`
	SortOrder           int       `json:"sortOrder"`
	Type                string    `json:"type"`
	ReferenceCollection *string   `json:"referenceCollection"`
	ReferenceID         *string   `json:"referenceId" doc:"Null if what it links to is gone."`
	CustomURL           *string   `json:"customUrl"`
	Label               string    `json:"label"`
	TitleAttr           *string   `json:"titleAttr"`
	Target              *string   `json:"target"`
	CSSClasses          *string   `json:"cssClasses"`
	CreatedAt           core.Time `json:"createdAt"`
	Locale              string    `json:"locale"`
	TranslationGroup    string    `json:"translationGroup"`
}

// Get returns a menu; without a locale, in the default one if it has that.
func Get(v *core.View, in Target) (Detail, error) {
	found, err := in.all(v.Snapshot)
	if err != nil {
		if detail, isOwn := getOwn(v, in.Name); isOwn {
			return detail, nil
		}
		return Detail{}, err
	}
	detail := Detail{Menu: describe(v.Snapshot, found[0])}
	detail.add(links{v, found[0]}, found[0].Items, "")
	return detail, found[0].Problem.Fault()
}

func (d *Detail) add(l links, items []menufile.Item, parent string) {
	for _, item := range items {
		place, to := strconv.Itoa(len(d.Items)), l.follow(item)
		id := access.DeriveID("menu item", d.ID, place)
		d.Items = append(d.Items, Item{
			ID: id, MenuID: d.ID, ParentID: core.OrNull(parent), SortOrder: len(d.Items), Type: to.kind,
			ReferenceCollection: core.OrNull(to.collection), ReferenceID: core.OrNull(to.id), CustomURL: core.OrNull(item.URL),
			Label: item.Label, TitleAttr: core.OrNull(item.Title), Target: core.OrNull(item.Target), CSSClasses: core.OrNull(item.Class),
			CreatedAt: d.UpdatedAt, Locale: d.Locale, TranslationGroup: access.DeriveID("menu item", d.TranslationGroup, place),
		})
		d.add(l, item.Children, id)
	}
}

// TranslationsInput are the arguments of Translations.
type TranslationsInput struct {
	ID string `json:"id" doc:"Or name."`
}

// Group is a menu in all its locales.
type Group struct {
	TranslationGroup string `json:"translationGroup"`
	Translations     []Menu `json:"translations"`
}

// Translations lists the locales in which a menu exists.
func Translations(v *core.View, in TranslationsInput) (Group, error) {
	one, err := withID(v.Snapshot, in.ID)
	if err != nil {
		return Group{}, err
	}
	group := Group{TranslationGroup: groupOf(one.Name)}
	for _, f := range menufile.All(v.Snapshot) {
		if f.Name == one.Name {
			group.Translations = append(group.Translations, describe(v.Snapshot, f))
		}
	}
	return group, nil
}
