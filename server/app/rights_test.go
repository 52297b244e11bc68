package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestARoleOfGrantsAloneBatchesAndSubmits(t *testing.T) {
	t.Parallel()
	type M = sitetest.M
	site := sitetest.Starter(t)
	site.Commit("Add roles", ".galley/config.yaml", site.Read(".galley/config.yaml")+markedRole+"  onlooker:\n    grants: [{permission: \"pages:read\"}]\n")
	site.Settle()
	support := site.Reviewed("helpdesk", "support", access.AdminScope)
	answer := M{"tool": "update_document", "arguments": M{"collection": "messages", "id": "welcome", "data": M{"answered": true}}}
	site.Reviewed("plain", "support").Call("batch", M{"calls": []M{answer}, "dryRun": true})
	support.Refused("INSUFFICIENT_PERMISSIONS", "batch", M{"calls": []M{answer, {"tool": "content_delete", "arguments": M{"collection": "posts", "id": "hello"}}}})
	support.Call("batch", M{"calls": []M{answer}})
	support.Call("change_submit", M{"title": "Answered"}).Expect("change.state", "submitted")
	support.Call("change_get", nil).Expect("items.*.name", []string{"documents/messages/welcome.yaml"}, "diff", "")
	site.Reviewed("onlooker", "onlooker", access.AdminScope).Refused("INSUFFICIENT_PERMISSIONS", "change_start", M{"title": "No"})
}

func TestNobodyMergesFilesThatAreHiddenFromThem(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	coder := site.Reviewed("coder", access.Admin)
	source := coder.Call("get_component_source", sitetest.M{"uid": card})
	coder.Call("save_component_source", sitetest.M{"uid": card, "version": source.String("version"), "body": "// New\n" + source.String("body")})
	merge := func(role access.Role) sitetest.Page {
		return site.SignedIn("a-"+string(role), role).Do(http.MethodPost, "/admin/call/change_merge", []byte(`{"change":"coder/1"}`))
	}
	if page := merge(access.Editor); page.Status != http.StatusForbidden || !strings.Contains(page.Body, "Ask an admin to merge") {
		t.Errorf("an editor gets %d %s", page.Status, page.Body)
	}
	if page := merge(access.Admin); page.Status != http.StatusOK {
		t.Errorf("an admin gets %d %s", page.Status, page.Body)
	}
}

func TestTheLastAdminStays(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	store := site.App.Accounts
	site.SignedIn("ada", access.Admin)
	site.Admin() // an agent cannot manage accounts, so it does not count
	_, byToken := store.CreateToken(accounts.TokenRequest{Name: "ada", Role: access.Editor, ChangeRole: true})
	for _, err := range []error{store.Disable("ada"), store.SetRole("ada", access.Editor), byToken} {
		if err == nil || !strings.Contains(err.Error(), "ada is the only admin") {
			t.Errorf("got %v", err)
		}
	}
	site.SignedIn("bo", access.Admin)
	if err := store.Disable("ada"); err != nil || store.SetRole("bo", access.Editor) == nil {
		t.Errorf("with a second admin: %v, or the rule does not pass on", err)
	}
}

func TestAPersonChoosesToShowTheirAddress(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	ada := site.SignedIn("ada", access.Admin)
	call := func(tool, arguments string) int {
		return ada.Do(http.MethodPost, "/admin/call/"+tool, []byte(arguments)).Status
	}
	if call("console_show_email", `{"show":true}`) != http.StatusBadRequest {
		t.Error("there is no address to show")
	}
	for _, step := range []struct{ tool, arguments, want string }{
		{"console_update_account", `{"name":"ada","email":"ada@example.com"}`, "@noreply.invalid"},
		{"console_show_email", `{"show":true}`, "ada@example.com"},
		{"console_show_email", `{"show":false}`, "@noreply.invalid"},
		{"console_show_email", `{"show":true}`, "ada@example.com"},
		{"console_update_account", `{"name":"ada","email":"other@example.com"}`, "@noreply.invalid"},
	} {
		call(step.tool, step.arguments)
		call("content_create", `{"collection":"posts","data":{"title":"A"}}`)
		if got := site.Git("log", "-1", "--format=%an %ae"); !strings.HasPrefix(got, "ada ") || !strings.HasSuffix(got, step.want) {
			t.Errorf("after %s %s the author is %s", step.tool, step.arguments, got)
		}
	}
}
