package console

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/mcp/plugins"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/server/session"
	"github.com/galley-cms/galley/server/web"
)

// maxListedCollections keeps the navigation within a screen.
const maxListedCollections = 6

// place is a page of the navigation, for those who may call its tool.
type place struct{ label, path, icon, tool string }

var (
	contentPlaces = []place{
		{"Media", "/media", "media", "media_list"},
		{"Page trees", "/pages", "page", "list_pages"},
		{"Documents", "/documents", "document", "list_collections"},
		{"Menus", "/menus", "list", "menu_list"},
		{"Terms", "/terms", "term", "taxonomy_list"},
	}
	sitePlaces = []place{
		{"Connect an agent", "/connect", "connect", "whoami"},
		{"Agents and apps", "/agents", "key", "whoami"},
		{"People", "/people", "people", inviteTool},
		{"Settings", "/settings", "settings", "settings_get"},
		{"Plugins", "/plugins", "plugin", plugins.ListTool},
		{"Sync", "/sync", "sync", remote.StandingTool},
		{"Audit log", "/audit", "history", inviteTool},
	}
)

func (v *request) shell() *web.Shell {
	top := v.links(place{"Review", "/review", "review", "change_list"}, place{"Search", "/search", "search", "search"})
	if v.May("change_list") {
		top[0].Count = v.Changes.AwaitingReview(v.Person)
	}
	return &web.Shell{
		Site: v.siteName(), Person: v.Person.ShownName(), PersonID: v.Person.ID, Role: v.Person.Roles.String(),
		Account: base + accountPath, SignOut: session.SignOutPath,
		Sections: []web.Section{
			{Links: top},
			{Label: "Content", Links: append(v.collectionLinks(), v.links(contentPlaces...)...)},
			{Label: "Site", Links: v.siteLinks()},
		},
	}
}

func (v *request) links(places ...place) (links []web.Link) {
	for _, p := range places {
		if v.May(p.tool) {
			links = append(links, web.Link{Label: p.label, URL: base + p.path, Icon: p.icon, Current: strings.HasPrefix(v.r.URL.Path+"/", base+p.path+"/")})
		}
	}
	return links
}

func (v *request) siteLinks() []web.Link {
	links := v.links(sitePlaces...)
	for i, link := range links {
		switch link.URL {
		case base + "/settings":
			links[i].Count = v.WaitingTransfers()
		case base + "/sync":
			displaced, _ := v.View.Site.Displaced() // that page reports a failure
			links[i].Count = len(displaced)
		}
	}
	return links
}

func (v *request) collectionLinks() []web.Link {
	var places []place
	for _, c := range slices.DeleteFunc(slices.Clone(v.View.Collections), func(c *schema.Collection) bool { return c.Hidden }) {
		places = append(places, place{c.DisplayLabel(), "/content/" + c.Slug, "entry", "content_list"})
	}
	links := v.links(places[:min(len(places), maxListedCollections)]...)
	if len(links) == len(v.View.Collections) && len(links) > 0 {
		return links
	}
	return append(links, web.Link{Label: "All collections", URL: base + "/content", Icon: "list", Current: v.r.URL.Path == base+"/content"})
}

func (v *request) siteName() string {
	if all, err := settings.Get(v.View, struct{}{}); err == nil && all.Title != nil && *all.Title != "" {
		return *all.Title
	}
	return "Galley"
}
