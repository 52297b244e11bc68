package remote_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

var outage = flag.Duration("outage", time.Second, "how long the remote is down in TestAnOutageLosesNothing")

func TestNothingIsPushedWithoutSync(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	before := origin.Git("for-each-ref")
	s := serve(dir, app.ReviewOptions{Remote: remote.Options{Interval: soon}})
	set(s.Admin(), "hello", "title", "Direct")
	set(s.agent(), "history", "title", "Proposed")
	submit(s.agent())
	s.status().Expect("sync", nil, "remote", origin.Path, "openChanges", 1)
	s.Stop()
	origin.Expect(before, "for-each-ref")
}

func TestAnEmptyRemoteGetsTheSite(t *testing.T) {
	t.Parallel()
	dir, origin := starter(t), t.TempDir()
	dir.Git("init", "-q", "--bare", origin)
	dir.Git("remote", "add", "origin", origin)
	s := syncing(dir, remote.Options{})
	s.inStep()
	s.Expect(s.Head(), "-C", origin, "rev-parse", "main")
}

func TestARejectedPushIsMergedByFieldAndRetried(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	other := origin.Clone()
	other.Commit("Redate", helloPath, strings.Replace(other.Read(helloPath), "2025-03-17", "2026-01-01", 1))
	other.Git("push", "-q", "origin", "HEAD:refs/heads/racer")
	// Someone else's push wins between the site's fetch and its own push.
	dir.Git("config", "remote.origin.receivepack", fmt.Sprintf("git -C %q push -q . racer:main 2>/dev/null; git receive-pack", origin.Path))
	s := syncing(dir, remote.Options{Interval: time.Hour})
	s.inStep()
	set(s.Admin(), "hello", "title", "Local")
	s.has(helloPath, "title: Local\ndate: 2026-01-01\n")
	s.inStep()
	origin.Expect(s.Head(), "rev-parse", "main")
	if strings.Contains(s.log.String(), "out of step") {
		t.Fatal(s.log)
	}
	s.ExpectClean()
}

func TestATrueConflictWaitsForAPerson(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	editHello(origin.Clone(), helloTitle, "title: Remote")
	dir.Commit("Local", helloPath, strings.Replace(dir.Read(helloPath), helloTitle, "title: Local", 1))
	theirs := origin.Git("rev-parse", "main")
	s := syncing(dir, remote.Options{Interval: soon})
	s.troubled(remote.Conflict)
	set(s.Admin(), "history", "title", "Still serving")
	expectContains(t, s.status().Expect("sync.unpushed", 2).Text("sync"), "title of "+helloPath)
	origin.Expect(theirs, "rev-parse", "main")

	s.Git("merge", "-q", "-X", "ours", "origin/main")
	s.inStep()
	origin.Expect(s.Head(), "rev-parse", "main")
}

func TestAConflictInABareRepositorySaysWhereToSettleIt(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	dir.Commit("Local", helloPath, strings.Replace(dir.Read(helloPath), helloTitle, "title: Local", 1))
	bare := dir.Clone("--bare")
	bare.Git("remote", "set-url", "origin", origin.Path)
	editHello(origin.Clone(), helloTitle, "title: Remote")
	s := syncing(bare, remote.Options{Interval: soon})
	s.troubled(remote.Conflict)
	expectContains(t, s.status().Text("sync"), "git merge origin/main", "git worktree add ../fix main")

	fix := t.TempDir()
	s.Git("worktree", "add", "-q", fix, "main")
	s.Git("-C", fix, "merge", "-q", "-X", "ours", "origin/main")
	s.Git("worktree", "remove", fix)
	s.inStep()
	expectContains(t, origin.Git("show", "main:"+helloPath), "title: Local")
}

func TestAHandEditHoldsBackTheRemotesVersion(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	editHello(origin.Clone(), helloTitle, "title: Remote")
	dir.Write(helloPath, dir.Read(helloPath)+"Unsaved thought.\n")
	s := syncing(dir, remote.Options{Interval: soon})
	s.troubled(remote.Waiting)
	s.Git("commit", "-qam", "Think")
	s.has(helloPath, "title: Remote")
	s.has(helloPath, "Unsaved thought.")
}

func TestARewrittenRemoteIsNeitherMergedNorOverwritten(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	s := syncing(dir, remote.Options{Interval: soon})
	set(s.Admin(), "hello", "title", "To be purged")
	s.inStep()
	purged := s.Head()
	origin.Git("update-ref", "refs/heads/main", "main~")
	rewritten := origin.Git("for-each-ref")
	s.troubled(remote.Rewritten)
	set(s.Admin(), "history", "title", "Written since")
	s.Stop()

	s = syncing(dir, remote.Options{Interval: soon})
	s.troubled(remote.Rewritten)
	set(s.agent(), "history", "summary", "Proposed")
	expectContains(t, submit(s.agent()).String("notice"), "not up to date")
	origin.Expect(rewritten, "for-each-ref")
	s.agent().Call("change_close", M{})

	expectContains(t, s.status().Text("sync"), "git rebase --onto origin/main "+purged[:12]+" main")
	s.Git("rebase", "-q", "--onto", "origin/main", purged, "main")
	s.inStep()
	expectContains(t, origin.Git("show", "main:"+helloPath, "main:content/posts/history.md"), helloTitle, "Written since")
}

func TestAnOutageLosesNothing(t *testing.T) {
	t.Parallel()
	on(t, forge.GitHub, func(t *testing.T, h *forgetest.Host) {
		s := syncing(hostedOn(t, h), remote.Options{Forge: h.Options, Interval: 2 * time.Second})
		s.inStep()
		admin, agent, written := s.Admin(), s.agent(), 0
		h.Outage(true)
		h.Push("main", "Meanwhile", "README.md", "From elsewhere.\n")
		set(agent, "hello", "title", "Proposed")
		submit(agent).Expect("change.url", nil)
		for end := time.Now().Add(*outage); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
			written++
			admin.Call("content_create", M{"collection": "posts", "status": "published", "data": M{"title": fmt.Sprint("Outage ", written)}})
		}
		s.troubled(remote.Unreachable)
		h.Outage(false)

		s.inStep()
		clone := h.Clone()
		clone.Expect(s.Head(), "rev-parse", "main")
		files, commits := strings.Count(clone.Git("ls-files", "content"), "outage-"), strings.Count(clone.Git("log", "--format=%s"), "outage-")
		if pulls := h.PullRequests(); files != written || commits != written || len(pulls) != 1 || s.Read("README.md") == "" {
			t.Fatalf("%d written, %d files, %d commits, pull requests %v", written, files, commits, pulls)
		}
		if strings.Contains(s.log.String()+s.Read(".git/config")+s.Read(".git/galley/remote.json"), h.Options.Token) {
			t.Fatal("the token was written down")
		}
	})
}

func TestAPublicRemoteNeedsConsent(t *testing.T) {
	t.Parallel()
	for _, hasToken := range []bool{true, false} {
		t.Run(fmt.Sprint("token=", hasToken), func(t *testing.T) {
			t.Parallel()
			h := forgetest.New(t, forge.GitHub)
			h.SetPublic(true)
			dir, options := hostedOn(t, h), remote.Options{Forge: h.Options}
			if !hasToken {
				dir.Git("remote", "set-url", "origin", h.BotRemote())
				options = remote.Options{}
			}
			s, before := syncing(dir, options), h.Head("main")
			set(s.Admin(), "hello", "title", "Private")
			set(s.agent(), "history", "title", "Private")
			submit(s.agent())
			s.troubled(remote.Public)
			if h.Head("main") != before || h.Head("galley/bot/1") != "" || strings.Contains(s.status().Text("")+s.log.String(), h.Options.Token) {
				t.Fatal("something got out")
			}
			s.Stop()
			options.AllowPublic = true
			syncing(dir, options).inStep()
		})
	}
}

func TestAnSSHRemoteNeedsTheOwnersWord(t *testing.T) {
	t.Parallel()
	gittest.Need(t, "sh")
	dir := sitetest.Init(gittest.New(t), fixtures.Starter())
	origin := dir.Clone("--bare")
	dir.Git("remote", "add", "origin", "work:site.git")
	dir.Git("config", "ssh.variant", "simple")
	// In place of ssh, this runs the program that Git asks for.
	dir.Git("config", "core.sshCommand", fmt.Sprintf(`sh -c 'program=${2%%%% *}; exec git ${program#git-} "$0"' '%s'`, origin.Path))
	s, before := syncing(dir, remote.Options{}), origin.Git("rev-parse", "main")
	set(s.Admin(), "hello", "title", "Private")
	s.troubled(remote.Public)
	if origin.Git("rev-parse", "main") != before {
		t.Fatal("it was pushed")
	}
	s.Stop()
	syncing(dir, remote.Options{Private: true}).inStep()
	if origin.Git("rev-parse", "main") != dir.Git("rev-parse", "main") {
		t.Fatal("it was not pushed")
	}
}

func TestAProtectionIsLearnedFromARefusedPush(t *testing.T) {
	t.Parallel()
	on(t, forge.GitLab, func(t *testing.T, h *forgetest.Host) {
		dir := hostedOn(t, h)
		h.Protect(forgetest.Rules{})
		dir.Git("remote", "set-url", "origin", h.BotRemote())
		dir.Commit("By hand", "notes.txt", "Mine.\n")
		s := syncing(dir, remote.Options{Quiet: time.Nanosecond})
		s.until("the commit is on a change", func() bool { return h.Head("galley/Person/1") != "" })
		s.Expect(h.Head("main"), "rev-parse", "main")
		s.Expect("Mine.", "show", "galley/Person/1:notes.txt")
		s.Stop()

		s = serve(dir, app.ReviewOptions{}) // as a command does
		set(s.Admin(), "hello", "title", "Waits").Expect("change.id", "admin/1")
	})
}

func TestAReplicaFollowsAndRefusesWrites(t *testing.T) {
	t.Parallel()
	_, origin := withFolderRemote(t)
	options, dir := remote.Options{Follow: origin.Path, Writer: "https://cms.example.test", Interval: soon}, origin
	dir.Path = t.TempDir()
	if err := remote.Clone(t.Context(), dir.Path, options); err != nil {
		t.Fatal(err)
	}
	s := serve(dir, app.ReviewOptions{Remote: options})
	editHello(origin.Clone(), helloTitle, "title: Followed")
	s.has(helloPath, "Followed")
	origin.Git("update-ref", "refs/heads/main", "main~")
	s.has(helloPath, helloTitle)
	create := M{"collection": "posts", "data": M{"title": "No"}}
	expectContains(t, s.Admin().Refused("INSUFFICIENT_PERMISSIONS", "content_create", create).Text, options.Writer)
	s.agent().Refused("INSUFFICIENT_PERMISSIONS", "change_start", M{"title": "No"})
	s.Stop()

	s = serve(dir, app.ReviewOptions{})
	s.Admin().Refused("INSUFFICIENT_PERMISSIONS", "content_create", create)
	s.Stop()
	serve(dir, app.ReviewOptions{Serving: true}).Admin().Call("content_create", create) // it has been promoted

	options.Follow = "https://name:hidden@example.test/site.git"
	if err := remote.Clone(t.Context(), t.TempDir(), options); err == nil || strings.Contains(err.Error(), "hidden") {
		t.Fatal(err)
	}
}

func TestLargeFilesTravelWithTheirCommits(t *testing.T) {
	t.Parallel()
	gittest.Need(t, "git-lfs")
	dir, origin := withFolderRemote(t)
	dir.Commit("Use LFS", ".gitattributes", "*.png filter=lfs -text\n")
	dir.Git("push", "-q", "origin", "main")
	replica := serve(origin.Clone(), app.ReviewOptions{Remote: remote.Options{Follow: "file://" + origin.Path, Interval: soon}})
	dir.Git("remote", "set-url", "origin", "file://"+origin.Path)
	s := syncing(dir, remote.Options{Interval: soon})
	upload(s.Admin())
	s.until("the replica has the commit", func() bool { return replica.Head() == s.Head() })
	state := replica.App.Site.Live().State
	if data, err := state.Read(state.Latest(imagePath)); err != nil || !strings.HasPrefix(string(data), "\x89PNG") {
		t.Fatalf("%q, %v", data, err)
	}
	expectContains(t, origin.Git("show", "main:"+imagePath), "oid sha256:")
}
