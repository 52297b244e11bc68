package console_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/plugins"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// markup would make an element, in text or by leaving an attribute or a text area.
const markup = `"'></textarea><x-injected onclick=alert(1)><img src=x alt=x onerror=alert(1)>`

const walksSchema = `label: Walks
labelSingular: Walk
path: content/walks/{slug}.md
body: notes
supports: [drafts, revisions, seo]
fields:
  - {slug: title, type: string, required: true}
  - {slug: outline, type: text}
  - {slug: code, type: slug}
  - {slug: map, type: url}
  - {slug: distance, type: number}
  - {slug: stiles, type: integer}
  - {slug: muddy, type: boolean}
  - {slug: walked, type: datetime}
  - {slug: grade, type: select, validation: {options: [easy, hard]}}
  - {slug: seasons, type: multiSelect, validation: {options: [spring, summer, autumn]}}
  - {slug: cover, type: image}
  - {slug: leaflet, type: file}
  - {slug: report, type: reference, options: {collection: posts}}
  - {slug: extra, type: json}
  - {slug: stops, type: repeater, validation: {subFields: [{slug: place, type: string}, {slug: minutes, type: integer}]}}
  - {slug: layout, type: blocks, validation: {allowedTypes: [quote]}}
  - {slug: aside, type: markdown}
  - {slug: notes, type: portableText}
`

const ridgeWalk = `---
# Checked on foot.
title: 'The ridge'
distance: 12.50
stiles: 9007199254740993
walked: 2025-03-17T09:30:00+02:00
seasons: [autumn, spring]
report: hello
stops:
  - {place: Gate, minutes: 5, note: kept}
  - {place: Cairn, minutes: 40}
weather: fair
---

Start at the gate.

Follow the wall.

Turn at the cairn.
`

const sightingsSchema = `kind: documents
schema:
  type: object
  required: [species]
  properties:
    species: {type: string}
    count: {type: integer}
    confirmed: {type: boolean}
`

// furnished is the starter site with something on every page of the console.
type furnished struct {
	*sitetest.Site
	admin, agent *sitetest.Client
	// Pages are addresses by a name for their screenshot.
	Pages map[string]string
}

func bare(t *testing.T) *furnished {
	t.Helper()
	dir := sitetest.Init(gittest.New(t), fixtures.Starter())
	dir.Commit("Add walks and sightings",
		".galley/config.yaml", strings.Replace(dir.Read(".galley/config.yaml"), "default: en\n", "default: en\n  others: [fr]\n", 1),
		".galley/schema/collections/walks.yaml", walksSchema, "content/walks/ridge.md", ridgeWalk,
		".galley/schema/documents/sightings.yaml", sightingsSchema)
	s := &furnished{Site: sitetest.Serve(dir, app.Options{})}
	s.admin, s.agent = s.Admin(), s.Reviewed("writer", access.Editor)
	s.admin.Call("schema_create_block_type", M{"slug": "quote", "label": "Quote", "fields": []M{{"slug": "words", "label": "Words", "type": "text"}}})
	return s
}

// furnish ends every text that a user can choose with suffix.
func furnish(t *testing.T, suffix string) *furnished {
	t.Helper()
	s := bare(t)
	admin := s.admin
	admin.Call("settings_update", M{"title": "Field Notes" + suffix})
	photo := admin.Call("media_upload", M{"filename": "hills" + suffix + ".png", "contentType": "image/png", "base64": hills(0), "alt": "Hills" + suffix})
	admin.Call("taxonomy_create", M{"name": "regions", "label": "Regions" + suffix, "collections": []string{"walks"}, "hierarchical": true})
	admin.Call("taxonomy_create_term", M{"taxonomy": "regions", "slug": "north", "label": "North" + suffix, "description": "Past the river" + suffix})
	admin.Call("byline_create", M{"slug": "service", "displayName": "The service" + suffix})
	walk := admin.Call("content_create", M{"collection": "walks", "slug": "river", "status": "published", "data": M{
		"title": "By the river" + suffix, "outline": "Flat, and wet in spring." + suffix, "cover": photo.String("item.id"), "extra": M{"gate": suffix},
		"notes":  "The path leaves the village by the mill and keeps to the north bank. It is very muddy in winter, so you should probably bring boots.\n\nAt the weir, cross the bridge and turn back.\n",
		"layout": []M{{"words": "Slow water." + suffix}}, "stops": []M{{"place": "Mill" + suffix, "minutes": 10}}, "distance": 6,
	}})
	post := admin.Call("content_create", M{"collection": "posts", "slug": "moss", "status": "published", "data": M{"title": "Moss" + suffix, "body": "Moss grows." + suffix + "\n"}})
	admin.Call("content_update", post.Entry("data", M{"body": "Moss grows on the **north** wall." + suffix + "\n"}))
	admin.Call("content_delete", admin.Call("content_create", M{"collection": "posts", "slug": "old", "data": M{"title": "Old news" + suffix}}).Target())
	draft := admin.Call("content_create", M{"collection": "posts", "slug": "garden/ferns", "data": M{"title": "Ferns" + suffix}})
	admin.Call("menu_create", M{"name": "main", "label": "Main" + suffix})
	admin.Call("menu_set_items", M{"name": "main", "items": []M{
		{"label": "Home" + suffix, "type": "custom", "customUrl": "/", "target": "_top"},
		{"label": "Hello", "type": "post", "referenceCollection": "posts", "referenceId": "hello", "parentIndex": 0},
	}})
	sighting := admin.Call("create_document", M{"collection": "sightings", "data": M{"species": "Dipper" + suffix, "count": 2}})
	for _, index := range []string{"0", "1"} {
		admin.Call("publish_component", M{"uid": admin.Call("list_components", nil).String(index + ".uid"), "note": "First"})
	}
	s.propose(walk, suffix)
	s.addPlugin()
	admin.Call("site_export_start", M{})
	s.Direct("mover", access.Admin).Refused(string(fault.ApprovalRequired), "site_export_start", M{})
	s.connectApp("Desktop assistant" + suffix)

	moss := "/admin/content/posts/" + post.String("item.id")
	s.Pages = map[string]string{
		"inbox": "/admin/review", "change": "/admin/review/writer/1", "change-page": "/admin/review/writer/2", "search": "/admin/search?q=moss",
		"collections": "/admin/content", "entries": "/admin/content/posts", "trash": "/admin/content/posts?status=trash",
		"editor-draft": "/admin/content/posts/" + draft.String("item.id"), "editor": moss, "editor-all-fields": "/admin/content/walks/river", "new-entry": "/admin/content/posts/new", "history": moss + "/history",
		"library": "/admin/media", "media": "/admin/media/" + photo.String("item.id"), "pages": "/admin/pages", "page": "/admin/pages/home",
		"documents": "/admin/documents/sightings", "document": "/admin/documents/sightings/edit?id=" + sighting.String("id"),
		"menus": "/admin/menus", "menu": "/admin/menus/main", "terms": "/admin/terms/regions", "settings": "/admin/settings",
		"connect": "/admin/connect", "agents": "/admin/agents", "people": "/admin/people", "audit": "/admin/audit", "sync": "/admin/sync",
		"account": "/admin/account", "plugins": "/admin/plugins", "transfer": "/admin/settings/transfer",
	}
	return s
}

// propose leaves one change to an entry and one to a page.
func (s *furnished) propose(walk sitetest.JSON, suffix string) {
	agent := s.agent
	photo := agent.Call("media_upload", M{"filename": "dusk.png", "contentType": "image/png", "base64": hills(90)})
	agent.Call("content_update", walk.Entry("data", M{
		"title": "Along the river" + suffix, "cover": photo.String("item.id"), "distance": 6.5,
		"notes": "The path leaves the village by the old mill and keeps to the north bank. It floods in winter, so bring boots.\n\nAt the weir, cross the footbridge and come back through the orchard." + suffix + "\n",
	}))
	agent.Call("change_submit", M{"title": "Update the river walk" + suffix, "summary": "The return leg now goes through the orchard, which adds half a kilometre." + suffix})

	agent.Call("change_start", M{"title": "Rework the home page"})
	page := agent.Call("get_page", M{"name": "home"})
	title, cards := page.String("nodes.1.values.0.uid"), page.String("nodes.0.values.2.uid")
	version := agent.Call("set_values", M{"page": "home", "version": page.String("version"), "node": page.String("nodes.1.uid"), "values": M{title: "Hello, reader" + suffix}}).String("version")
	version = agent.Call("remove_node", M{"page": "home", "version": version, "node": page.String("nodes.2.uid")}).String("version")
	card := agent.Call("add_node", M{"page": "home", "version": version, "parent": page.String("root"), "slot": cards, "component": page.String("nodes.1.component.uid"), "position": 0})
	agent.Call("set_values", M{"page": "home", "version": card.String("version"), "node": card.String("node"), "values": M{title: "Walks"}})
}

// addPlugin registers the site's own MCP endpoint, as the command line would.
func (s *furnished) addPlugin() {
	registration := fmt.Sprintf(`{"id": "mirror", "url": "%s/mcp", "headers": {"Authorization": "Bearer %s"}, "only": ["whoami"]}`, s.URL, s.agent.Token)
	if _, err := mcp.NewCatalogue("", s.App.Local...).Call(s.T.Context(), access.Owner("owner", true), plugins.AddTool, []byte(registration)); err != nil {
		s.T.Fatal(err)
	}
}

func (s *furnished) connectApp(name string) {
	s.SignedIn("colleague", access.Author)
	client, err := s.App.Accounts.RegisterClient(accounts.Client{Name: name, RedirectURIs: []string{"http://127.0.0.1/back"}})
	if err == nil {
		_, err = s.App.Accounts.CreateGrant(accounts.Consent{Person: "colleague", Client: client, Scopes: []access.Scope{access.ContentRead}})
	}
	if err != nil {
		s.T.Fatal(err)
	}
}

// hills draws a landscape as a PNG, under a sky that dusk reddens.
func hills(dusk uint8) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 480, 270))
	for x := range 480 {
		for y := range 270 {
			shade := color.RGBA{160 + dusk, 200 - dusk/2 + uint8(y/5), 225 - dusk, 255}
			for ridge := range 3 {
				if float64(y) > float64(120+40*ridge)+22*math.Sin(float64(x+170*ridge)/float64(60+20*ridge)) {
					shade = color.RGBA{uint8(110 - 38*ridge), uint8(160-30*ridge) - dusk/3, uint8(140 - 28*ridge), 255}
				}
			}
			picture.Set(x, y, shade)
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer takes all
	return file.Bytes()
}
