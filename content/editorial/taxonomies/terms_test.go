package taxonomies_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// topics has the term plants, with moss beneath it, and a post about moss.
func topics(t *testing.T) (s *sitetest.Site, admin *sitetest.Client, plants, moss string) {
	t.Parallel()
	s = sitetest.New(t, "content/posts/first.md", "---\ntitle: First\n---\n")
	admin = s.Admin()
	admin.Call("taxonomy_create", M{"name": "topic", "label": "Topics", "hierarchical": true, "collections": []string{"posts"}})
	plants = admin.Call("taxonomy_create_term", M{"taxonomy": "topic", "label": "Plants"}).String("term.id")
	moss = admin.Call("taxonomy_create_term", M{"taxonomy": "topic", "label": "Moss", "parentId": plants}).String("term.id")
	admin.Call("content_create", M{"collection": "posts", "status": "published", "data": M{"title": "Wall"}, "taxonomies": M{"topic": []string{"moss"}}})
	return s, admin, plants, moss
}

func TestEntriesFollowATerm(t *testing.T) {
	s, admin, _, _ := topics(t)
	admin.Call("taxonomy_update_term", M{"taxonomy": "topic", "termSlug": "moss", "slug": "lichen"})
	if text := s.Read("content/posts/wall.md"); !strings.Contains(text, "lichen") || strings.Contains(text, "moss") {
		t.Errorf("after a new slug: %q", text)
	}
	admin.Call("content_list", M{"collection": "posts", "term": "topic:lichen"}).Expect("items.*.slug", []string{"wall"})
	admin.Call("taxonomy_delete_term", M{"taxonomy": "topic", "termSlug": "lichen"})
	if text := s.Read("content/posts/wall.md"); strings.Contains(text, "lichen") {
		t.Errorf("after a deletion: %q", text)
	}
}

func TestARenameNamesTheFilesThatItCannotRead(t *testing.T) {
	s, admin, _, _ := topics(t)
	s.Commit("Break some files", "content/posts/broken.md", "---\ntitle: [Broken\ntopic:\n  - plants\n  - Moss\n---\n",
		"content/posts/unrelated.md", "---\ntitle: [Moss\ntopic: [plants]\n---\n",
		"data/menus/main.yaml", "items: [{taxonomy: topic, term: moss}\n")
	s.Settle()
	admin.Call("taxonomy_update_term", M{"taxonomy": "topic", "termSlug": "moss", "slug": "lichen"}).Expect(
		"references.broken.*.path", []string{"content/posts/broken.md", "data/menus/main.yaml"},
		"references.broken.0.line", 5, "references.broken.0.target", "Moss")
}

func TestTermsWithASortOrderComeFirst(t *testing.T) {
	s, admin, _, _ := topics(t)
	s.Commit("Add terms", "data/taxonomies/topic/terms/a.yaml", "sortOrder: 2\n", "data/taxonomies/topic/terms/b.yaml", "sortOrder: 1\n")
	s.Settle()
	admin.Call("taxonomy_update_term", M{"taxonomy": "topic", "termSlug": "b", "label": "Bark"})
	first := admin.Call("taxonomy_list_terms", M{"taxonomy": "topic", "limit": 1}).Expect("items.*.slug", []string{"b"})
	admin.Call("taxonomy_list_terms", M{"taxonomy": "topic", "cursor": first.String("nextCursor")}).Expect("items.*.slug", []string{"a", "plants", "moss"})
}

func TestTermsStayATree(t *testing.T) {
	_, admin, plants, moss := topics(t)
	for _, parent := range []string{plants, moss} {
		admin.Refused("VALIDATION_ERROR", "taxonomy_update_term", M{"taxonomy": "topic", "termSlug": "plants", "parentId": parent})
	}
	admin.Refused("VALIDATION_ERROR", "taxonomy_delete_term", M{"taxonomy": "topic", "termSlug": "plants"})
	admin.Refused("CONFLICT", "taxonomy_create_term", M{"taxonomy": "topic", "label": "Other", "slug": "moss"})
}

func TestTermsArePagedOldestFirst(t *testing.T) {
	_, admin, _, _ := topics(t)
	first := admin.Call("taxonomy_list_terms", M{"taxonomy": "topic", "limit": 1}).Expect("items.*.slug", []string{"plants"})
	admin.Call("taxonomy_list_terms", M{"taxonomy": "topic", "cursor": first.String("nextCursor")}).Expect("items.*.slug", []string{"moss"}, "nextCursor", nil)
	admin.Refused("INVALID_CURSOR", "taxonomy_list_terms", M{"taxonomy": "topic", "cursor": "e30"})
}
