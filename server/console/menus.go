package console

import (
	"net/http"
	"slices"

	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
	"github.com/galley-cms/galley/server/console/lookup"
)

func showMenus(v *request) error {
	all, err := call[[]menus.Listed](v.client, "menu_list", none{})
	if err != nil {
		return err
	}
	isEditable := func(menu menus.Listed) bool { return menu.Path == "" }
	return v.render("menus", "Menus", struct {
		*request
		Menus       []menus.Listed
		HasEditable bool
	}{v, all, slices.ContainsFunc(all, isEditable)})
}

type menuEditor struct {
	*request
	Menu  menus.Menu
	Items *form.Control
	file  *menufile.File
}

func showMenu(v *request) error {
	target := menus.Target{Name: v.r.PathValue("name"), Locale: v.Query("locale")}
	menu, err := call[menus.Detail](v.client, "menu_get", target)
	if err != nil {
		return err
	}
	if menu.Path != "" { // the list says which file of the site has it
		http.Redirect(v.w, v.r, link("menus"), http.StatusFound)
		return nil
	}
	e := menuEditor{request: v, Menu: menu.Menu}
	e.file, err = menus.File(v.View.Snapshot, target)
	if err != nil {
		return err
	}
	values, err := v.current("menu", "name", menu.Name, "locale", menu.Locale)
	if err != nil {
		return err
	}
	e.Items = form.Rows("items", "Items", values.At("items"), e.row, e.row(nil))
	return v.render("menu", menu.Label, e)
}

func (e menuEditor) row(item any) *form.Control {
	row := form.Group(form.Object, "", "Item", item, func(item value.Object) []*form.Control {
		link := form.Member(item, form.Pick, "link", "Leads to")
		link.From(lookup.MenuLinks, "", func(chosen string) string {
			label, isThere := lookup.MenuLinkLabel(e.View, e.file, chosen)
			if !isThere {
				link.Warning = "This leads nowhere now. Choose again, or remove the item."
			}
			return label
		})
		return []*form.Control{
			form.Member(item, form.Line, "label", "Label").Must(),
			link,
			form.Rows("children", "Sub-items", item.At("children"), e.row).Must(),
		}
	})
	row.Required, row.Nests = true, true
	return row
}
