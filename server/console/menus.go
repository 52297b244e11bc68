package console

import (
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

// newMenuLevels is how deep the editor lets new items nest. Deeper ones that exist are shown.
const newMenuLevels = 3

var menuItemTypes = []form.Option{
	{Value: "custom", Label: "An address"}, {Value: "post", Label: "An entry"}, {Value: "page", Label: "An entry of pages"},
	{Value: "taxonomy", Label: "A term"}, {Value: "collection", Label: "A collection"},
}

func showMenus(v *request) error {
	all, err := call[[]menus.Listed](v.client, "menu_list", none{})
	if err != nil {
		return err
	}
	return v.render("menus", "Menus", struct {
		*request
		Menus []menus.Listed
	}{v, all})
}

func showMenu(v *request) error {
	menu, err := call[menus.Detail](v.client, "menu_get", menus.Target{Name: v.r.PathValue("name"), Locale: v.Query("locale")})
	if err != nil {
		return err
	}
	return v.render("menu", menu.Label, struct {
		*request
		Menu  menus.Detail
		Items *form.Control
	}{v, menu, v.menuRows("items", "Item", nested(menu.Items, ""), newMenuLevels)})
}

// nested returns the items under a parent as menu_set_items takes them, but each with its children.
func nested(items []menus.Item, parent string) []any {
	list := []any{}
	for _, item := range items {
		if text(item.ParentID) != parent {
			continue
		}
		row := value.Object{{Key: "label", Value: item.Label}, {Key: "type", Value: item.Type}, {Key: "children", Value: nested(items, item.ID)}}
		for key, v := range map[string]*string{
			"customUrl": item.CustomURL, "referenceCollection": item.ReferenceCollection, "referenceId": item.ReferenceID,
			"titleAttr": item.TitleAttr, "target": item.Target, "cssClasses": item.CSSClasses,
		} {
			if v != nil {
				row = row.With(key, *v)
			}
		}
		list = append(list, row)
	}
	return list
}

func (v *request) menuRows(key, label string, items any, levels int) *form.Control {
	row := func(item any) *form.Control {
		return form.Group(form.Object, "", label, item, func(o value.Object) []*form.Control {
			target := form.Member(o, form.Line, "referenceId", "Slug")
			if e := v.View.Entry(o.String("referenceId")); e != nil {
				target.Alias = e.Slug
			}
			return []*form.Control{
				form.Member(o, form.Line, "label", "Label").Must(),
				form.Member(o, form.Choice, "type", "Leads to").Among(menuItemTypes).Must(),
				form.Member(o, form.Line, "customUrl", "Address"),
				form.Member(o, form.Line, "referenceCollection", "Collection or taxonomy"),
				target,
				v.menuRows("children", "Sub-item", form.At(o, "children"), levels-1),
			}
		})
	}
	if levels <= 0 {
		return form.Rows(key, label+"s", items, row)
	}
	return form.Rows(key, label+"s", items, row, row(value.Object{{Key: "type", Value: "custom"}}))
}

// flatten appends an item and all below it, without what its type has no use for.
func flatten(flat []any, item value.Object) []any {
	children, _ := form.At(item, "children").([]any)
	switch item = item.Without("children"); item.String("type") {
	case "custom":
		item = item.Without("referenceCollection").Without("referenceId")
	case "collection":
		item = item.Without("customUrl").Without("referenceId")
	default:
		item = item.Without("customUrl")
	}
	index := value.Int(len(flat))
	flat = append(flat, item)
	for _, child := range children {
		child, _ := child.(value.Object)
		flat = flatten(flat, child.With("parentIndex", index))
	}
	return flat
}
