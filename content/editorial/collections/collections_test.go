package collections_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const (
	wall  = "---\ntitle: Wall # in stone\nrank: 1\n---\nMoss.\n"
	fence = "---\ntitle: Fence\nrank: 1\n---\n"
	gate  = "---\ntitle: Gate\n---\n"
)

func posts(t *testing.T) (*sitetest.Site, *sitetest.Client) {
	t.Parallel()
	s := sitetest.New(t, "content/posts/wall.md", wall, "content/posts/fence.md", fence, "content/posts/gate.md", gate)
	return s, s.Admin()
}

func TestAFieldGetsOnlyRulesThatItsEntriesMeet(t *testing.T) {
	s, admin := posts(t)
	before := s.Head()
	for _, rule := range []string{"required", "unique"} {
		if _, failure := admin.Try("schema_update_field", M{"collection": "posts", "fieldSlug": "rank", rule: true}); failure == nil {
			t.Errorf("rank became %s", rule)
		}
	}
	if s.Head() != before {
		t.Error("a refusal made a commit")
	}
	admin.Call("schema_update_field", M{"collection": "posts", "fieldSlug": "title", "required": true, "unique": true}).Expect("item.unique", true)
	admin.Refused("VALIDATION_ERROR", "content_create", M{"collection": "posts", "slug": "other", "data": M{"title": "Wall"}})
}

func TestANewFieldChangesNoEntry(t *testing.T) {
	s, admin := posts(t)
	field := M{"collection": "posts", "slug": "mood", "label": "Mood", "type": "string", "defaultValue": "calm"}
	admin.Call("schema_create_field", field)
	s.Expect(".galley/schema/collections/posts.yaml", "show", "--format=", "--name-only")
	admin.Refused("FIELD_EXISTS", "schema_create_field", field)
}

func TestADeletedFieldTakesOnlyItsLines(t *testing.T) {
	s, admin := posts(t)
	admin.Call("schema_delete_field", M{"collection": "posts", "fieldSlug": "rank"})
	if got := s.Read("content/posts/wall.md"); got != strings.Replace(wall, "rank: 1\n", "", 1) {
		t.Errorf("the entry is %q", got)
	}
}

func TestACollectionWithEntriesIsDeletedOnlyByForce(t *testing.T) {
	s, admin := posts(t)
	admin.Refused("COLLECTION_HAS_CONTENT", "schema_delete_collection", M{"slug": "posts"})
	admin.Refused("COLLECTION_EXISTS", "schema_create_collection", M{"slug": "posts", "label": "Again"})
	admin.Call("schema_delete_collection", M{"slug": "posts", "force": true})
	s.Expect("", "ls-files", "content")
}
