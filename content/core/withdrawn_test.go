package core_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// wholeTextWrites each store the shared page's whole text once more.
var wholeTextWrites = map[string]func(*sitetest.Client){
	"draft": func(c *sitetest.Client) { c.Call("content_edit", replacing("One", "Proposed", "")) },
	"draft, published": func(c *sitetest.Client) {
		c.Call("content_edit", replacing("One", "Proposed", ""))
		c.Call("content_publish", sharedEntry(c))
	},
	"draft, moved": func(c *sitetest.Client) {
		c.Call("content_edit", replacing("One", "Proposed", ""))
		c.Call("content_move", sitetest.M{"from": sharedPath, "to": "content/posts/moved.md"})
	},
	"unpublished": func(c *sitetest.Client) { c.Call("content_unpublish", sharedEntry(c)) },
	"trashed": func(c *sitetest.Client) {
		c.Call("content_delete", sitetest.M{"collection": "posts", "id": sharedPath})
	},
}

func sharedEntry(c *sitetest.Client) sitetest.M {
	return c.Call("content_get", sitetest.M{"collection": "posts", "id": sharedPath}).Entry()
}

// withASecret returns a site whose last commit adds one to the shared page, and the commit before.
func withASecret(t *testing.T) (s *sitetest.Site, start string) {
	s = sharedSite(t, app.Options{})
	start = s.Head()
	s.Commit("Mine", sharedPath, sharedText+"\nSecret.\n")
	s.Settle()
	return s, start
}

func awaitRebase(s *sitetest.Site, wantsCaution bool) (caution string) {
	gittest.Eventually(s.T, "the change is rebased", func() bool {
		record, _ := s.App.Site.Ledger.Get("bot/1")
		caution = record.Caution
		return record.Base == s.Head() && (caution != "") == wantsCaution
	})
	return caution
}

func TestARebasedChangeHoldsNothingThatWasTakenOut(t *testing.T) {
	t.Parallel()
	for name, write := range wholeTextWrites {
		t.Run(name, func(t *testing.T) {
			s, start := withASecret(t)
			agent := s.Reviewed("bot", access.Editor)
			write(agent)
			s.Git("reset", "-q", "--hard", start)
			isDraft := strings.HasPrefix(name, "draft")
			awaitRebase(s, !isDraft) // the others remove the very file that was rewritten
			agent.Call("change_submit", sitetest.M{"title": "An edit", "publish": isDraft})
			s.Expect("", "log", "--oneline", "-SSecret", "galley/bot/1")
			s.Expect("bot", "log", "-1", "--format=%an", "galley/bot/1")
			if got := s.Git("grep", "-h", "-e", "Proposed", "-e", "Three", "galley/bot/1"); got != "Three." && !isDraft ||
				got != "Proposed.\nThree." && isDraft {
				t.Errorf("the change has %q", got)
			}
		})
	}
}

func TestACopyOfWhatWasTakenOutIsNamed(t *testing.T) {
	s, start := withASecret(t)
	agent := s.Reviewed("bot", access.Editor)
	copied := agent.Call("content_duplicate", sitetest.M{"collection": "posts", "id": sharedPath}).String("item.path")
	agent.Call("change_submit", sitetest.M{"title": "A copy"})
	s.Git("reset", "-q", "--hard", start)
	caution := awaitRebase(s, true)
	s.Git("grep", "-l", "Secret", "galley/bot/1")
	if copied == "" || !strings.Contains(caution, copied) {
		t.Errorf("%s has it, and reviewers are told %q", copied, caution)
	}
}

func TestAMovedPageThatWasTakenOutIsNamedBesideItsDraft(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Commit("Mine", "content/posts/secret.md", sharedText)
	s.Settle()
	agent := s.Reviewed("bot", access.Editor)
	agent.Call("content_move", sitetest.M{"from": "content/posts/secret.md", "to": "content/posts/open.md"})
	edit := replacing("One", "Proposed", "")
	edit["id"] = "content/posts/open.md"
	agent.Call("content_edit", edit)
	s.Git("reset", "-q", "--hard", "HEAD~")
	if caution := awaitRebase(s, true); !strings.Contains(caution, ": content/posts/open.md, ") || !strings.Contains(caution, "the draft of content/posts/open.md") {
		t.Errorf("reviewers are told %q", caution)
	}
}

func TestAPageThatIsOnlyLikeOneTakenOutIsLeftAlone(t *testing.T) {
	s := sharedSite(t, app.Options{})
	create := func(c *sitetest.Client, title string) {
		data := sitetest.M{"title": title, "body": "All about " + title + ".\n\nThanks for reading.\n"}
		c.Call("content_create", sitetest.M{"collection": "posts", "status": "published", "data": data})
	}
	agent := s.Reviewed("bot", access.Editor)
	create(s.Admin(), "Bark")
	create(s.Admin(), "Moss")
	create(agent, "Ferns")
	create(agent, "Lichen")
	s.Git("reset", "-q", "--hard", "HEAD~")
	awaitRebase(s, false)
	s.Expect("2", "rev-list", "--count", "main..galley/bot/1")
}

func TestRestoredWritesHoldNothingThatWasTakenOut(t *testing.T) {
	t.Parallel()
	for name, write := range wholeTextWrites {
		t.Run(name, func(t *testing.T) {
			s, start := withASecret(t)
			write(s.Admin())
			s.Git("reset", "-q", "--hard", start)
			kept := strings.TrimPrefix(awaitDisplaced(s, core.DroppedWrites).Restore, "galley restore ")
			err := s.App.Site.Restore(t.Context(), access.Owner("Person", true), kept)
			s.Expect("", "log", "--oneline", "-SSecret", "main")
			if !strings.HasPrefix(name, "draft") {
				if err == nil || !strings.Contains(err.Error(), "git cherry-pick") {
					t.Errorf("removing a file that has been rewritten gives %v", err)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			s.Expect("Proposed.", "grep", "-h", "Proposed", "main")
			awaitDisplaced(s, "")
		})
	}
}
