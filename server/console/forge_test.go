package console

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/server/web"
)

// What a forge says comes from anyone who can comment there.
func TestWhatOnlyAForgeSupplies(t *testing.T) {
	now := core.TimeOf(time.Now())
	change := &proof{Proof: &changes.Proof{}, request: &request{client: client{Person: access.Owner("owner", true)}, r: httptest.NewRequest(http.MethodGet, "/", nil)}, IsOpen: true}
	change.Detail = changes.Detail{
		Change:   changes.Info{ID: "writer/1", URL: new("https://forge.example/pull/7"), MergeAt: &now},
		Findings: []check.Finding{{Path: "a.md", Line: 3, Message: "<b>"}},
		Held:     []buildcode.Code{{Path: "a.mdx", Excerpt: "<b>"}},
		Review: &forge.Feedback{
			Approvals: []string{"reader"},
			Checks:    []forge.Check{{Name: "build", State: forge.Failed, URL: "javascript:alert(1)"}},
		},
	}
	said := changes.Comment{Author: "<b>", Role: ledger.Outsider, Body: "<b>", At: now, OnForge: true}
	change.Loose = []threadView{{Thread: changes.Thread{ID: "1", Path: "<b>", Quote: "<b>", Comments: []changes.Comment{said}}}}
	standing := remote.Standing{
		Sync:      &remote.Status{SyncedAt: &now, Troubles: []remote.Trouble{{Message: "<b> refused"}}},
		Displaced: []core.Displaced{{Message: "<b> dropped", Restore: "galley restore <b>"}},
	}
	for name, c := range map[string]struct {
		data any
		want []string
	}{
		"change": {change, []string{`href="https://forge.example/pull/7"`, "a.md:3", "build</a>: failed", "reader approved", "not a member", "change_allow", "change_approve"}},
		"sync":   {syncPage{standing}, []string{"&lt;b&gt; refused", "<time", "&lt;b&gt; dropped", "galley restore &lt;b&gt;"}},
	} {
		w := httptest.NewRecorder()
		if err := templates()[name].Render(w, web.Page{Data: c.data}); err != nil {
			t.Fatal(err)
		}
		for _, want := range c.want {
			if !strings.Contains(w.Body.String(), want) {
				t.Errorf("%s lacks %s", name, want)
			}
		}
		if body := w.Body.String(); strings.Contains(body, "<b>") || strings.Contains(body, "javascript:") {
			t.Errorf("%s has a stranger's markup", name)
		}
	}
}
