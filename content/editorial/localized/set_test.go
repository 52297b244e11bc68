package localized_test

import (
	"testing"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

type fields struct {
	DisplayName string `json:"displayName"`
}

func TestAReferenceIsResolvedAndSpelledInItsLocale(t *testing.T) {
	s := sitetest.New(t)
	s.Commit("Add French", config.Path, "format: 1\nbranch: main\nlocales: {default: en, others: [fr]}\n"+
		"folders: {content: content, data: data, media: media, documents: documents, storage: storage, components: components, pages: pages}\n")
	s.Settle()
	admin := s.Admin()
	english := admin.Call("byline_create", M{"slug": "newsroom", "displayName": "Newsroom"}).String("id")
	french := admin.Call("byline_create", M{"slug": "redaction", "displayName": "Rédaction", "locale": "fr", "translationOf": english}).String("id")
	before := localized.Read[fields](s.App.Site.Live(), "data/bylines")

	if item := before.Resolve("redaction", "fr"); item == nil || item.ID != french || len(before.Translations(english)) != 2 {
		t.Fatalf("redaction is %+v", item)
	}
	group := before.ByID(english).Group
	if got := before.Spell(group, "en") + " " + before.Spell(group, "fr"); got != "newsroom redaction" {
		t.Errorf("the group is spelled %q", got)
	}

	admin.Call("byline_update", M{"id": french, "slug": "equipe"})
	respell := before.Respelling(localized.Read[fields](s.App.Site.Live(), "data/bylines"))
	if got := respell("newsroom", "en") + " " + respell("redaction", "fr"); got != "newsroom equipe" {
		t.Errorf("after a new slug, references are %q", got)
	}
}
