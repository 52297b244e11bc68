package bylines_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

func TestCreditsFollowTheirByline(t *testing.T) {
	s := sitetest.New(t, "content/posts/first.md", "---\ntitle: First\n---\n")
	admin := s.Admin()
	id := admin.Call("byline_create", M{"slug": "news-desk", "displayName": "News desk"}).String("id")
	admin.Refused("CONFLICT", "byline_create", M{"slug": "news-desk", "displayName": "Another"})
	admin.Call("content_create", M{"collection": "posts", "status": "published", "data": M{"title": "Wall"}, "bylines": []M{{"bylineId": id}}})

	admin.Call("byline_update", M{"id": id, "slug": "newsroom"})
	if text := s.Read("content/posts/wall.md"); !strings.Contains(text, "newsroom") || strings.Contains(text, "news-desk") {
		t.Errorf("after a new slug: %q", text)
	}
	admin.Call("byline_list", M{"search": "NEWS"}).Expect("items.*.id", []string{id})

	admin.Call("byline_delete", M{"id": id})
	if text := s.Read("content/posts/wall.md"); strings.Contains(text, "newsroom") {
		t.Errorf("after a deletion: %q", text)
	}
	admin.Refused("NOT_FOUND", "byline_get", M{"id": id})
}
