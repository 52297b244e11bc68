package core_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestAChangeCarriesOnlyItsOwnCommits(t *testing.T) {
	t.Parallel()
	const hello = "content/posts/hello.md"
	set := func(c *sitetest.Client, slug, field, to string) {
		entry := c.Call("content_get", sitetest.M{"collection": "posts", "id": slug})
		c.Call("content_update", entry.Entry("data", sitetest.M{field: to}, "status", "published"))
	}
	for name, c := range map[string]struct {
		slug, field     string
		stopped, synced bool
		unrecorded      bool
		wantNotice      bool
	}{
		"another file":         {slug: "history", field: "title"},
		"another field":        {slug: "hello", field: "summary"},
		"the same field":       {slug: "hello", field: "title", wantNotice: true},
		"while no server runs": {slug: "history", field: "title", stopped: true},
		"after a crash":        {slug: "history", field: "title", stopped: true, unrecorded: true},
		"taken in by a merge":  {slug: "history", field: "title", synced: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sitetest.Starter(t)
			agent := s.Reviewed("bot", access.Editor)
			if c.synced {
				set(agent, "history", "summary", "Earlier")
			}
			set(s.Admin(), "hello", "title", "Withdrawn")
			if c.synced {
				agent.Call("change_sync", sitetest.M{})
			}
			set(agent, c.slug, c.field, "Proposed")
			agent.Call("change_submit", sitetest.M{"title": "An edit"})
			withdrawn := s.Head()
			if c.stopped {
				s.Stop()
			}
			if c.unrecorded {
				records, _ := filepath.Glob(filepath.Join(s.Path, ".git/galley/*/bot@1.json"))
				if len(records) != 1 || os.Remove(records[0]) != nil {
					t.Fatalf("the change's record is not one of %q", records)
				}
			}
			s.Git("reset", "-q", "--hard", "HEAD~")
			if c.stopped {
				s = sitetest.Serve(s.Dir, app.Options{})
			}
			gittest.Eventually(t, "the change is rebased", func() bool {
				record, _ := s.App.Site.Ledger.Get("bot/1")
				return record.Base == s.Head() && (record.Submitted == record.Head || c.unrecorded) && (record.Notice != "") == c.wantNotice
			})
			if strings.Contains(s.Git("rev-list", "galley/bot/1"), withdrawn) || strings.Contains(s.Git("show", "galley/bot/1:"+hello), "Withdrawn") {
				t.Error("the change still has the withdrawn commit")
			}
			if diff := s.Git("diff", "main...galley/bot/1"); !strings.Contains(diff, "Proposed") || c.synced != strings.Contains(diff, "Earlier") {
				t.Errorf("the change lost its own edit:\n%s", diff)
			}
			s.Expect("bot", "log", "-1", "--format=%an", "galley/bot/1")
			if c.wantNotice {
				agent.Call("change_submit", sitetest.M{})
				if told := agent.Call("change_get", sitetest.M{}).String("notice"); !strings.Contains(told, "hold nothing of theirs") {
					t.Errorf("after another submission, a reviewer is told %q", told)
				}
			}
		})
	}
}
