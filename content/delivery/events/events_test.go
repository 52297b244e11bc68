package events_test

import (
	"fmt"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/delivery/events"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

func TestOnlyWhatGoesLiveIsNewsToASubscriberOrABuild(t *testing.T) {
	s := sitetest.New(t, "content/posts/first.md", "---\ntitle: First\n---\n")
	admin, feed := s.Admin(), new(events.Feed)
	editor, subscriber := access.Owner("Owner", true), access.Owner("Reader", true)
	subscriber.Roles = access.Roles{access.Subscriber}

	var entry sitetest.JSON
	for _, step := range []struct {
		tool                   string
		arguments              func() M
		toEditor, toSubscriber string
	}{
		{"content_create", func() M { return M{"collection": "posts", "data": M{"title": "Wall"}} }, "[created]", "[]"},
		{"content_publish", func() M { return entry.Entry() }, "[updated]", "[created]"},
		{"content_update", func() M { return entry.Entry("data", M{"title": "Fence"}) }, "[updated]", "[]"},
		{"content_unpublish", func() M { return entry.Entry() }, "[updated]", "[deleted]"},
	} {
		before := s.App.Site.Live()
		digest := events.Digest(before)
		entry = admin.Call(step.tool, step.arguments())
		actions := func(caller *access.Caller) string {
			var all []events.Action
			since, _ := feed.Since(s.App.Site.Live(), before.State.Head(), caller)
			for _, event := range since {
				for _, change := range event.Changes {
					if change.Path == "content/posts/wall.md" {
						all = append(all, change.Action)
					}
				}
			}
			return fmt.Sprint(all)
		}
		if got := [2]string{actions(editor), actions(subscriber)}; got != [2]string{step.toEditor, step.toSubscriber} {
			t.Errorf("%s: an editor and a subscriber hear %v", step.tool, got)
		}
		if changed := events.Digest(s.App.Site.Live()) != digest; changed != (step.toSubscriber != "[]") {
			t.Errorf("%s: the digest changed: %t", step.tool, changed)
		}
	}
}
