package core_test

import (
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

const (
	sharedPath = "content/posts/it's shared.md"
	sharedText = "---\ntitle: Shared\n---\nOne.\n\nTwo.\n\nThree.\n"
)

func sharedSite(t *testing.T, options app.Options) *sitetest.Site {
	t.Parallel()
	dir := sitetest.Init(gittest.New(t), nil)
	const posts = "path: content/posts/{slug}.md\nbody: body\nfields: [{slug: title, type: string}, {slug: body, type: markdown}]\n"
	dir.Commit("Add a post", ".galley/schema/collections/posts.yaml", posts, sharedPath, sharedText)
	return sitetest.Serve(dir, options)
}

func replacing(find, with, status string) sitetest.M {
	edit := sitetest.M{"collection": "posts", "id": sharedPath, "edits": []sitetest.M{{"find": find, "replace": with}}}
	if status != "" {
		edit["status"] = status
	}
	return edit
}

// awaitDisplaced waits until the site reports one thing of a kind or, for "", none.
func awaitDisplaced(s *sitetest.Site, kind core.DisplacedKind) (found core.Displaced) {
	s.T.Helper()
	s.Settle()
	gittest.Eventually(s.T, "the site reports "+string(kind), func() bool {
		all, err := s.App.Site.Displaced()
		found = append(all, core.Displaced{})[0]
		return err == nil && len(all) <= 1 && found.Kind == kind
	})
	return found
}

func runShell(s *sitetest.Site, command string) {
	s.T.Helper()
	gittest.Need(s.T, "sh")
	shell := exec.Command("sh", "-c", command)
	shell.Dir = s.Path + "/content"
	if out, err := shell.CombinedOutput(); err != nil {
		s.T.Fatalf("%s: %v\n%s", command, err, out)
	}
}

func TestDroppedWritesAreKeptUntilRestored(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	s.Git("reset", "-q", "--hard", "HEAD~")
	s.Commit("Mine", sharedPath, strings.Replace(sharedText, "Three", "Mine", 1))
	kept, isCommand := strings.CutPrefix(awaitDisplaced(s, core.DroppedWrites).Restore, "galley restore ")
	if !isCommand || strings.Contains(s.Read(sharedPath), "Written") {
		t.Fatalf("the command is %q, and the file %q", kept, s.Read(sharedPath))
	}
	if err := s.App.Site.Restore(t.Context(), access.Owner("Person", true), kept); err != nil {
		t.Fatal(err)
	}
	awaitDisplaced(s, "")
	s.Expect("---\ntitle: Shared\n---\nWritten.\n\nTwo.\n\nMine.", "show", "main:"+sharedPath)
	s.ExpectClean()
}

func TestWritesDroppedWhileNoServerRanAreKeptUntilDismissed(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	s.Stop()
	s.Git("reset", "-q", "--hard", "HEAD~")
	s = sitetest.Serve(s.Dir, app.Options{})
	runShell(s, awaitDisplaced(s, core.DroppedWrites).Dismiss)
	s.Stop()
	awaitDisplaced(sitetest.Serve(s.Dir, app.Options{}), "")
}

func TestARewriteThatCarriesTheWritesDisplacesNothing(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	s.Git("commit", "-q", "--amend", "-m", "Reworded")
	awaitDisplaced(s, "")
	s.Expect("", "branch", "--list", "galley-kept/*")
}

func TestARebaseThatDropsOnlyAPersonsCommitDisplacesNothing(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Commit("Mine", sharedPath, strings.Replace(sharedText, "Three", "Mine", 1), "mine.txt", "Mine.\n")
	s.Settle()
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	s.Git("rebase", "-q", "--onto", "HEAD~2", "HEAD~")
	awaitDisplaced(s, "")
	s.Expect("", "branch", "--list", "galley-kept/*")
}

func TestRestoringBringsBackNoCommitOfAPersons(t *testing.T) {
	s := sharedSite(t, app.Options{})
	start := s.Head()
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	s.Commit("Mine", sharedPath, strings.Replace(s.Read(sharedPath), "Three", "Secret", 1), "secret.txt", "Secret.\n")
	s.Settle()
	s.Admin().Call("content_edit", replacing("Two", "Also written", "published"))
	s.Git("reset", "-q", "--hard", start)
	kept := strings.TrimPrefix(awaitDisplaced(s, core.DroppedWrites).Restore, "galley restore ")
	if err := s.App.Site.Restore(t.Context(), access.Owner("Person", true), kept); err != nil {
		t.Fatal(err)
	}
	awaitDisplaced(s, "")
	s.Expect("---\ntitle: Shared\n---\nWritten.\n\nAlso written.\n\nThree.", "show", "main:"+sharedPath)
	s.Expect("", "log", "--oneline", "-SSecret", "main")
	s.Expect("2", "rev-list", "--count", start+"..main")
	s.ExpectClean()
	s.Stop()
	awaitDisplaced(sitetest.Serve(s.Dir, app.Options{}), "")
}

func TestKeptWritesFollowARenamedLiveBranch(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	s.Git("reset", "-q", "--hard", "HEAD~")
	awaitDisplaced(s, core.DroppedWrites)
	s.Stop()
	s.Git("branch", "-m", "main", "trunk")
	var options app.Options
	options.Branch = "trunk"
	s = sitetest.Serve(s.Dir, options)
	kept := strings.TrimPrefix(awaitDisplaced(s, core.DroppedWrites).Restore, "galley restore ")
	if err := s.App.Site.Restore(t.Context(), access.Owner("Person", true), kept); err != nil {
		t.Fatal(err)
	}
	awaitDisplaced(s, "")
	s.Expect(strings.TrimSpace(strings.Replace(sharedText, "One", "Written", 1)), "show", "trunk:"+sharedPath)
}

func TestWritesThatAPersonSquashesAreNoLongerReported(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	s.Admin().Call("content_edit", replacing("Two", "Also written", "published"))
	s.Git("reset", "-q", "--soft", "HEAD~2")
	awaitDisplaced(s, core.DroppedWrites)
	s.Git("commit", "-qm", "Squashed")
	awaitDisplaced(s, "")
	s.Stop()

	s = sitetest.Serve(s.Dir, app.Options{})
	awaitDisplaced(s, "")
	s.Git("reset", "-q", "--hard", "HEAD~")
	awaitDisplaced(s, core.DroppedWrites)
}

// The commands leave what one leaves that read the branch, or the index, just before a write.
func TestAWriteUndoneByAccidentIsReportedWithItsCure(t *testing.T) {
	for kind, commands := range map[core.DisplacedKind][][]string{
		core.UndoneInFiles:  {{"read-tree", "--reset", "-u", "HEAD~"}},
		core.UndoneInCommit: {{"read-tree", "HEAD~"}, {"commit", "-qm", "From an old index"}},
	} {
		t.Run(string(kind), func(t *testing.T) {
			s := sharedSite(t, app.Options{})
			s.Admin().Call("content_edit", replacing("One", "Written", "published"))
			written := s.Git("rev-parse", "HEAD^{tree}")
			for _, command := range commands {
				s.Git(command...)
			}
			runShell(s, awaitDisplaced(s, kind).Restore)
			awaitDisplaced(s, "")
			s.Expect(written, "rev-parse", "HEAD^{tree}")
			s.ExpectClean()
		})
	}
}

func TestASaveDuringAWriteIsMergedWithIt(t *testing.T) {
	var options app.Options
	faulty := disktest.NewFaulty(disktest.Hasty{})
	options.Disk = faulty
	s := sharedSite(t, options)
	hasSaved := false
	faulty.SetHook(func(call disktest.Call) error {
		if call.Op == "exchange" && !hasSaved {
			hasSaved = true
			s.Write(sharedPath, sharedText+"Mine.\n")
		}
		return nil
	})
	s.Admin().Call("content_edit", replacing("One", "Written", "published"))
	written := strings.Replace(sharedText, "One", "Written", 1)
	gittest.Eventually(t, "the file has both", func() bool { return s.Read(sharedPath) == written+"Mine.\n" })
	s.Expect(strings.TrimSpace(written), "show", "main:"+sharedPath)
}

func TestRestoringASaveOverwritesNoNewerText(t *testing.T) {
	s := sharedSite(t, app.Options{})
	s.Write(".git/galley/saves/A/"+sharedPath, sharedText+"Saved.\n", sharedPath, sharedText+"Newer.\n")
	save := awaitDisplaced(s, core.UnmergedSave)
	runShell(s, save.Restore+" || test $? = 1") // which counts the passages that differ
	if got := s.Read(sharedPath); !strings.Contains(got, "Newer.\n") || !strings.Contains(got, "Saved.\n") {
		t.Errorf("the file has\n%s", got)
	}
	runShell(s, save.Dismiss)

	s.Write(".git/galley/saves/B/content/posts/gone.md", "Saved.\n")
	runShell(s, awaitDisplaced(s, core.UnmergedSave).Restore)
	awaitDisplaced(s, "")
	if got := s.Read("content/posts/gone.md"); got != "Saved.\n" {
		t.Errorf("the file has %q", got)
	}
}

func TestUncommittedWorkIsPrivate(t *testing.T) {
	s := sharedSite(t, app.Options{})
	admin, reader := s.Admin(), s.Direct("reader", access.Subscriber)
	s.Write(sharedPath, strings.Replace(sharedText, "Three", "Secret", 1), "content/posts/new.md", "Secret.\n", "media/secret.txt", "Secret.\n")
	gittest.Eventually(t, "the edits show", func() bool { return len(s.App.Site.Live().State.HandEdited()) == 3 })
	list := sitetest.M{"collection": "posts", "markdown": true}
	if strings.Count(admin.Call("content_list", list).Text("items.*.data"), "Secret") != 2 {
		t.Error("an editor does not see them")
	}
	if seen := reader.Call("content_list", list).Expect("total", 1).Text(""); strings.Contains(seen, "Secret") {
		t.Errorf("a subscriber reads %s", seen)
	}
	if reply, _ := reader.Do("GET", "/api/media/file/secret.txt", nil); reply.StatusCode != http.StatusNotFound { //nolint:bodyclose // Do has closed it
		t.Errorf("untracked media answers %d", reply.StatusCode)
	}

	admin.Refused("CONFLICT", "content_edit", replacing("Secret", "Secret too", ""))
	admin.Refused("CONFLICT", "content_duplicate", sitetest.M{"collection": "posts", "id": sharedPath})
	admin.Call("content_edit", replacing("One", "Drafted", ""))
	if committed := s.Git("log", "--all", "-p"); strings.Contains(committed, "Secret") || !strings.Contains(committed, "Drafted") {
		t.Errorf("committed is:\n%s", committed)
	}
	admin.Call("content_publish", admin.Call("content_get", sitetest.M{"collection": "posts", "id": sharedPath}).Entry())
	if want := strings.NewReplacer("One", "Drafted", "Three", "Secret").Replace(sharedText); s.Read(sharedPath) != want {
		t.Errorf("published is %q", s.Read(sharedPath))
	}
}

func TestHealthFailsWhileNoWriteCanWork(t *testing.T) {
	var options app.Options
	faulty := disktest.NewFaulty(disktest.Hasty{})
	options.Disk = faulty
	s := sharedSite(t, options)
	admin := s.Admin()
	await := func(status int) {
		t.Helper()
		gittest.Eventually(t, http.StatusText(status), func() bool {
			reply, _ := admin.Do("GET", "/healthz", nil) //nolint:bodyclose // Do has closed it
			return reply.StatusCode == status
		})
		admin.Call("content_list", sitetest.M{"collection": "posts"}).Expect("total", 1)
	}
	s.Git("branch", "-m", "main", "trunk")
	await(http.StatusServiceUnavailable)
	s.Git("branch", "-m", "trunk", "main")
	await(http.StatusOK)
	faulty.SetHook(func(call disktest.Call) error {
		if call.Op == "write" {
			return syscall.ENOSPC
		}
		return nil
	})
	await(http.StatusServiceUnavailable)
	faulty.SetHook(nil)
	await(http.StatusOK)
}
