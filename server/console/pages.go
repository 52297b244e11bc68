package console

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

// componentList is the components that can be put on a page.
type componentList []components.Summary

// Choice offers those that have been published.
func (list componentList) Choice() *form.Control {
	var options []form.Option
	for _, c := range list {
		if c.Publication != nil {
			options = append(options, form.Option{Value: c.UID, Label: c.Name})
		}
	}
	return form.New(form.Choice, "component", "Component", nil).Among(options).Must()
}

func (v *request) components() (componentList, error) {
	if !v.May("list_components") {
		return nil, nil
	}
	return call[componentList](v.client, "list_components", none{})
}

func showPages(v *request) error {
	all, err := call[[]pages.Summary](v.client, "list_pages", none{})
	if err != nil {
		return err
	}
	list, err := v.components()
	if err != nil {
		return err
	}
	return v.render("pages", "Page trees", struct {
		*request
		Pages      []pages.Summary
		Components componentList
	}{v, all, list})
}

// BuildState says how a page's build stands to the page.
func (v *request) BuildState(name string, isBuilt bool) string {
	switch {
	case !isBuilt:
		return "Not built"
	case v.pages.IsCurrent(v.View.Snapshot, name):
		return "Built"
	}
	return "Changed since its build"
}

type pageEditor struct {
	*request
	Page       pages.Info
	IsBuilt    bool
	Root, Node *treeNode
	Components componentList
}

func showPage(v *request) (err error) {
	e := pageEditor{request: v}
	e.Page, err = call[pages.Info](v.client, "get_page", pages.GetInput{Name: v.r.PathValue("name")})
	if err != nil {
		return err
	}
	e.Components, err = v.components()
	if err != nil {
		return err
	}
	all, err := call[[]pages.Summary](v.client, "list_pages", none{})
	if err != nil {
		return err
	}
	e.IsBuilt = slices.ContainsFunc(all, func(page pages.Summary) bool { return page.Name == e.Page.Name && page.Built })
	tree := treeOf(e.Page)
	e.Root = tree[e.Page.Root]
	e.Node = cmp.Or(tree[v.Query("node")], e.Root)
	e.Node.IsChosen = true
	return v.render("page", e.Page.Name, e)
}

// Values are the controls of the chosen node.
func (e pageEditor) Values() *form.Control {
	return form.Group(form.Patch, "values", "", nil, func(value.Object) (controls []*form.Control) {
		for _, v := range e.Node.Values {
			if c := form.Attribute(v.UID, v.Name, v.Type, v.Value.Value); c != nil {
				controls = append(controls, c)
			}
		}
		return controls
	})
}

// Address edits where the site shows the page.
func (e pageEditor) Address() *form.Control {
	return form.New(form.Line, "url", "Address", orNil(e.Page.PreviewURL)).Clearable().Hinted("Links to this page lead there. Such as /about/.")
}

// Unplaced are the pages that this one links to, and that have no address.
func (e pageEditor) Unplaced() (names []string) {
	for _, node := range e.Page.Nodes {
		for _, held := range node.Values {
			links, _ := held.Value.Value.([]any)
			for _, link := range links {
				link, _ := link.(value.Object)
				page, err := e.pages.Get(e.View, pages.GetInput{Name: link.String("pageName")})
				if err == nil && page.PreviewURL == "" && !slices.Contains(names, page.Name) {
					names = append(names, page.Name)
				}
			}
		}
	}
	return names
}

// Fitting returns the components that a slot of the chosen node takes.
func (e pageEditor) Fitting(slot treeSlot) componentList {
	var accepted []string
	if c := components.CatalogOf(e.View.Snapshot).Get(e.Node.Component.UID); c != nil {
		if i := slices.IndexFunc(c.Attributes, func(a *components.Attribute) bool { return a.UID == slot.UID }); i >= 0 {
			accepted = c.Attributes[i].Accepts
		}
	}
	return slices.DeleteFunc(slices.Clone(e.Components), func(c components.Summary) bool {
		return len(accepted) > 0 && !slices.Contains(accepted, c.Name) && !slices.Contains(accepted, c.UID)
	})
}

// Move returns the arguments that move the chosen node among its siblings.
func (e pageEditor) Move(by int) (string, error) {
	n := e.Node
	return arguments("page", e.Page.Name, "node", n.UID, "parent", n.Parent.UID, "slot", n.Slot, "position", n.Position+by)
}
