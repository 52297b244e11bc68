//go:build unix

package buildtest

import (
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
)

func TestWithoutACommandNothingIsBuiltOrStopped(t *testing.T) {
	s := serve(repository(t), app.Options{})
	s.update("other", M{"body": "include nothing\n"})
	s.submit().Expect("build", "unset")
	s.build().Expect("state", "unset")
	s.merge(M{"change": "bot/1"})
}

func TestAFaultReachesTheAgentAndStopsTheMerge(t *testing.T) {
	for name, c := range map[string]struct {
		slug                   string
		data                   M
		url, path, says, inLog string
	}{
		"the command fails": {"other", M{"body": "include nothing\n"}, "", "posts/other.md", "status 2", "the missing part nothing"},
		"a dead link":       {"other", M{"body": "[On](https://example.org/blog/gone/)\n"}, "/other/", "posts/other.md", "/blog/gone/ leads nowhere", ""},
		"an anchor that only a template links to": {"hello", M{"body": "# start\n"}, "/", "posts/hello.md", `without the anchor "intro"`, ""},
		"a lost address": {"other", M{"hidden": true}, "/other/", "posts/other.md", "no longer built", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.update(c.slug, c.data)
			result := s.build().Expect("state", "failed", "findings.0.url", c.url, "findings.0.path", c.path)
			expectIn(t, result.String("findings.0.message"), c.says)
			expectIn(t, result.String("log"), c.inLog)
			s.submit()
			s.refusesMerge("the build failed")
			s.bot.Call("change_get", M{}).Expect("build.state", "failed", "build.findings.0.path", c.path)
			s.merge(M{"change": "bot/1", "anyway": true})
		})
	}
}

func TestAMendedChangePassesWithExactlyItsPages(t *testing.T) {
	s := newSite(t, "posts/old.md", "---\ntitle: Old\n---\n[Long dead](/blog/never/)\n", "posts/spare.md", "---\ntitle: Spare\n---\n")
	s.bot.Call("content_create", M{"collection": "posts", "slug": "new", "data": M{"title": "New", "hidden": true, "body": "Fresh.\n"}})
	result := s.build().Expect("state", "failed", "findings.0.path", "posts/new.md")
	expectIn(t, result.String("findings.0.message"), "has no page for it")

	s.update("new", M{"hidden": false})
	s.update("hello", M{"body": "# intro\n\nOne two four.\n"})
	s.bot.Call("content_delete", M{"collection": "posts", "id": "spare"})
	want := M{"added": []string{"/new/"}, "changed": []string{"/hello/"}, "removed": []string{"/spare/"}}
	s.build().Expect("state", "passed", "pages", want)
	s.bot.Call("content_get", M{"collection": "posts", "id": "new"}).Expect("item.status", "draft") // building published nothing

	head := s.submit().String("change.head")
	gittest.Eventually(t, "submitting has started a build", func() bool { return s.App.Builds().StateOf("bot/1", head) == builds.Passed })
	s.bot.Call("change_get", M{}).Expect("build.commit", head, "build.pages", want)
	s.merge(M{"change": "bot/1"})
	s.ExpectClean()
}

func TestAnEditOfTheNavigationIsReportedOnce(t *testing.T) {
	s := newSite(t)
	s.commitOnChange("menu.txt", "<a href=/blog/other/>Another</a>")
	s.build().Expect("state", "passed", "pages.changed", []string{},
		"pages.shared", []M{{"removed": []string{"Other"}, "added": []string{"Another"}, "count": 3, "url": "/hello/"}})

	s.commitOnChange("menu.txt", "<a href=/blog/absent/>Other</a>")
	s.build().Expect("state", "failed", "findings", []M{
		{"url": "/hello/", "path": "menu.txt", "message": "The link /blog/absent/ leads nowhere. It is on 3 pages."},
	})
}

func TestAMergeBuildsOnTheLiveBranchAsItIsThen(t *testing.T) {
	s := newSite(t, "parts/sign", "")
	s.update("other", M{"body": "include sign\n"})
	s.submit()
	s.build().Expect("state", "passed")
	s.Git("rm", "-q", "parts/sign")
	s.Git("commit", "-qm", "Drop a part that nothing uses")
	s.Settle()
	s.refusesMerge("missing part sign")
}

func TestAChangeCanMendALiveBranchThatDoesNotBuild(t *testing.T) {
	s := newSite(t, "posts/other.md", "---\ntitle: Other\n---\ninclude nothing\n")
	s.update("hello", M{"title": "Hi"})
	expectIn(t, s.build().Expect("state", "failed").String("notice"), "live branch fails to build too")
	s.update("other", M{"body": "Mended.\n"})
	expectIn(t, s.build().Expect("state", "passed").String("notice"), "could not be compared")
}

func TestAFailedBuildStopsAScheduledMerge(t *testing.T) {
	s := newSite(t)
	s.update("other", M{"body": "include nothing\n"})
	s.bot.Call("change_submit", M{"title": "Later", "mergeAt": s.Now().Add(time.Hour).Format(time.RFC3339)})
	if err := s.owner("change_approve", M{"change": "bot/1"}); err != nil {
		t.Fatal(err)
	}
	head := s.Head()
	s.Skip(2 * time.Hour)
	gittest.Eventually(t, "the merge is tried", func() bool {
		return strings.Contains(s.bot.Call("change_get", M{}).String("change.blocked"), "build failed")
	})
	if s.Head() != head {
		t.Fatal("it was merged")
	}
}

func TestCodeIsNotBuiltUntilAPersonAllowsIt(t *testing.T) {
	s := newSite(t)
	s.commitOnChange("build.sh", generator+"echo warning: the new script ran\n")
	s.build().Expect("state", "held", "log", nil)
	s.refusesMerge("holds code")
	if err := s.owner("change_allow", M{"change": "bot/1"}); err != nil {
		t.Fatal(err)
	}
	s.build().Expect("state", "passed", "log", "warning: the new script ran")

	s.update("other", M{"body": "{% exec %}\n"}) // only a draft so far, which the build would publish
	s.build().Expect("state", "held", "findings.0.path", "posts/other.md")
}

func TestACallerWhoMayNotReadEntriesGetsTheStateAlone(t *testing.T) {
	s := newSite(t)
	s.bot = s.Reviewed("menus", access.Editor, access.MenusManage)
	s.bot.Call("menu_create", M{"name": "main", "label": "Main"})
	s.build().Expect("state", "passed", "previewUrl", nil, "pages", nil)
}

func TestAHangingCommandFailsTheBuild(t *testing.T) {
	s := newSite(t)
	s.set(builds.Settings{Command: []string{"sleep", "600"}, Output: "out", TimeoutSeconds: 0.1})
	s.update("other", M{"title": "Another"})
	s.build().Expect("state", "failed", "findings.0.message", "The command was stopped after 100ms.")
	s.set(builds.Settings{Command: []string{"true"}, Output: "out"})
	s.build().Expect("state", "failed", "findings.0.message", "The command wrote no HTML to out, which is set as its output.")
}
