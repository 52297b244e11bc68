package console_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

const talliesSchema = `kind: documents
schema:
  type: object
  required: [species]
  properties:
    species: {type: string}
    count: {type: integer}
    size: {type: string, enum: [small, large]}
    heard: {type: array, items: {type: boolean}}
`

func TestEverydaySlipsInABrowser(t *testing.T) {
	t.Parallel()
	dir := starterWithByline(t)
	dir.Commit("Add tallies", ".galley/schema/documents/tallies.yaml", talliesSchema)
	dir.Git("remote", "add", "origin", filepath.Join(t.TempDir(), "gone.git"))
	s := served(dir, app.Options{Review: app.ReviewOptions{Sync: true}})
	s.agent = s.Reviewed("writer", access.Editor)
	components := s.admin.Call("list_components", nil)
	for _, index := range []string{"0", "1"} {
		s.admin.Call("publish_component", M{"uid": components.String(index + ".uid"), "note": "First"})
	}
	s.drive("console-slips.mjs")
}

func TestAListsSearchBoxSendsItsFiltersAlong(t *testing.T) {
	t.Parallel()
	editor := sitetest.Starter(t).SignedIn("an-editor", access.Editor)
	expectOn(t, editor, "/admin/content/posts?status=draft&term=tag:writing",
		`type="hidden" name="status" value="draft"`, `type="hidden" name="term" value="tag:writing"`)
}

func TestAMenuShowsItsTargetsByName(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	s.Admin().Call("taxonomy_create_term", M{"taxonomy": "tag", "label": "Wild Flowers"})
	s.Commit("Add a menu", "data/menus/main.yaml",
		"items:\n  - {label: A, entry: content/posts/hello.md}\n  - {label: B, taxonomy: tag, term: wild-flowers}\n")
	s.Settle()
	expectOn(t, s.SignedIn("an-editor", access.Editor), "/admin/menus/main", "Hello, world", "Wild Flowers")
}

func TestANewRoleBringsItsScopes(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	owner := s.SignedIn("owner", access.Admin)
	post(t, owner, "console_create_token", M{"name": "scout", "role": "subscriber"})
	post(t, owner, "console_update_account", M{"name": "scout", "role": "editor"})
	want := s.App.Accounts.CustomRoles().DefaultScopes(access.Editor)
	if got := s.App.Accounts.ListTokens()[0].Scopes; !slices.Equal(got, want) {
		t.Errorf("the scopes are %v, want %v", got, want)
	}
}
