package remote_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

const imagePath = "media/moss.png"

func upload(c *sitetest.Client) {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 3))) // a buffer takes any write
	c.Call("media_upload", M{"filename": "moss.png", "contentType": "image/png", "base64": base64.StdEncoding.EncodeToString(file.Bytes())})
}

// editedLines returns the files of a diff, and its added and removed lines outside .galley.
func editedLines(diff string) (files, lines []string) {
	for _, file := range regexp.MustCompile(`(?m)^diff --git a/`).Split(diff, -1)[1:] {
		name := strings.Fields(file)[0]
		if strings.HasPrefix(name, ".galley/media/") {
			name = "(the image's record)"
		}
		if files = append(files, name); strings.HasPrefix(name, "content/") {
			lines = append(lines, regexp.MustCompile(`(?m)^[+-][^+-].*`).FindAllString(file, -1)...)
		}
	}
	return files, lines
}

// review takes one change from an agent's first edit to a squash merge.
func review(t *testing.T, s site, h *forgetest.Host, needsApproval bool) {
	agent := s.agent()
	var wantLines []string
	for _, slug := range []string{"drafts-and-review", "hello", "history"} {
		read := agent.Call("content_get", M{"collection": "posts", "id": slug})
		agent.Call("content_update", read.Entry("data", M{"title": "On " + slug}))
		wantLines = append(wantLines, "-title: "+read.String("item.data.title"), "+title: On "+slug)
	}
	upload(agent)
	submitted := agent.Call("change_submit", M{"title": "Retitle three posts", "summary": "Asked for by @reviewer. Closes #1."})
	pulls := h.PullRequests()
	isOffered := func() bool { return len(pulls) == 1 && !pulls[0].Draft && pulls[0].Title == "Retitle three posts" }
	if strings.Contains(submitted.Text(""), "The remote is not up to date yet") { // as on a busy machine
		s.until("the pull request is ready", func() bool {
			pulls = h.PullRequests()
			return isOffered()
		})
	} else if !isOffered() || submitted.String("change.url") == "" {
		t.Fatalf("%v after %s", pulls, submitted.Text(""))
	}
	number := pulls[0].Number
	expectContains(t, pulls[0].Body, "posts/hello", "Hello, world", "On hello", imagePath)
	files, lines := editedLines(h.Diff(number))
	files = slices.DeleteFunc(files, func(name string) bool { return name == ".galley/people.yaml" })
	if !slices.Equal(lines, wantLines) || !slices.Equal(files, []string{"(the image's record)", "content/posts/drafts-and-review.md", helloPath, "content/posts/history.md", imagePath}) {
		t.Fatal(h.Diff(number))
	}

	h.CommentOnLine(number, helloPath, 2, "Say moss.")
	h.SetCheck(number, forge.Check{Name: "links", State: forge.Failed})
	agent.Call("change_get", M{}).Expect("review.comments.*.body", []string{"Say moss."}, "review.comments.0.path", helloPath, "review.checks.0.state", "failed")
	set(agent, "hello", "title", "On moss")
	head := agent.Call("change_submit", M{}).String("change.head")
	s.until("the pull request has the fix", func() bool {
		pull := h.PullRequests()[0]
		return pull.HeadSHA == head && strings.Contains(pull.Body, "On moss")
	})

	if needsApproval {
		if _, err := s.local("change_merge", M{"change": "bot/1"}); err == nil {
			t.Fatal("merged without the review that the forge requires")
		}
		h.Approve(number)
	}
	h.Merge(number, forgetest.Squash)
	merged := time.Now()
	s.has(helloPath, "title: On moss")
	t.Logf("main followed %v after the merge", time.Since(merged))
	head = h.Head("main")
	s.until("the site serves the forge's main", func() bool { return s.App.Site.Live().State.Head().String() == head })
	set(agent, "hello", "title", "Next").Expect("change.id", "bot/2")
	s.becomes(agent, "bot/1", "merged")
	s.ExpectClean()
	s.ExpectSound()
}

func TestFromEditsToASquashMerge(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, h *forgetest.Host) {
		s := serveHosted(hostedOn(t, h), h)
		review(t, s, h, false)
		if reply, _ := s.Admin().Do("POST", app.WebhookPath, []byte("{}")); reply.StatusCode != 401 {
			t.Fatalf("an unsigned delivery got %d", reply.StatusCode)
		}
	})
}

func TestTheSameWithReviewAndSignaturesRequired(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, h *forgetest.Host) {
		dir := hostedOn(t, h)
		key, committer := h.SigningKey()
		who := committer.Name + " <" + committer.Email + ">"
		dir.Git("config", "galley.signingKey", key)
		dir.Git("config", "galley.committer", who)
		dir.Git("config", "galley.bot.signOff", who)
		h.Protect(forgetest.Rules{Review: true, Signatures: true})
		s := serveHosted(dir, h)
		s.status().Expect("protected", true, "signed", true)
		review(t, s, h, true)
		s.Expect("Signed-off-by: "+who, "log", "-1", "--format=%(trailers:key=Signed-off-by)", "galley/bot/2")

		set(s.Admin(), "history", "title", "Direct").Expect("change.id", "admin/1")
		if _, err := s.local("change_merge", M{"change": "admin/1"}); err == nil || strings.Contains(s.Read("content/posts/history.md"), "Direct") {
			t.Fatal("a direct write got round the review")
		}
		h.Approve(h.PullRequests()[1].Number)
		s.until("the forge merges it when asked", func() bool {
			_, _ = s.local("change_merge", M{"change": "admin/1"}) // refused while the forge is still looking
			return strings.Contains(s.Read("content/posts/history.md"), "Direct")
		})
	})
}

func TestEachEndIsNoticed(t *testing.T) {
	t.Parallel()
	on(t, forge.GitHub, func(t *testing.T, h *forgetest.Host) {
		s := serveHosted(hostedOn(t, h), h)
		agent := s.agent()
		propose := func(title string) (id string, number int) {
			set(agent, "hello", "title", title)
			id = submit(agent).String("change.id")
			pulls := h.PullRequests()
			return id, pulls[len(pulls)-1].Number
		}
		id, number := propose("By a merge commit")
		h.Merge(number, forgetest.MergeCommit)
		s.becomes(agent, id, "merged")

		id, number = propose("Refused")
		h.Close(number)
		s.becomes(agent, id, "closed")

		id, _ = propose("Withdrawn")
		agent.Call("change_close", M{})
		s.until("the request and its branch are gone", func() bool { return h.PullRequests()[2].State == forge.Closed && h.Head("galley/"+id) == "" })

		id, number = propose("By a rebase")
		set(agent, "hello", "title", "Too late")
		h.Merge(number, forgetest.Rebase)
		s.becomes(agent, "bot/5", "open")
		s.becomes(agent, id, "merged")
		s.has(helloPath, "By a rebase")
		expectContains(t, agent.Call("change_get", M{}).String("diff"), "-title: By a rebase\n+title: Too late\n")
	})
}

func TestMainIsTakenInOnlyWhenTheForgeNeedsIt(t *testing.T) {
	t.Parallel()
	on(t, forge.GitLab, func(t *testing.T, h *forgetest.Host) {
		s := syncing(hostedOn(t, h), remote.Options{Forge: h.Options, Interval: soon})
		agent := s.agent()
		set(agent, "hello", "title", "Proposed")
		head := submit(agent).String("change.head")
		h.Push("main", "Unrelated", "README.md", "Read me.\n")
		s.has("README.md", "Read me.")
		submit(agent).Expect("change.head", head)

		editHello(h.Clone(), "2025-03-17", "2026-01-01") // the next line
		s.until("the branch has main", func() bool { return h.Head("galley/bot/1") != head })
		h.Merge(h.PullRequests()[0].Number, forgetest.Squash)
		s.has(helloPath, "title: Proposed\ndate: 2026-01-01\n")
	})
}

func TestAQuietChangeBecomesADraftAndMergesAtItsTime(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	s := serveHosted(hostedOn(t, h), h)
	agent := s.agent()
	set(agent, "hello", "title", "Tuesday")
	time.Sleep(time.Second) // two looks
	if h.Head("galley/bot/1") != "" {
		t.Fatal("pushed while its author was at work")
	}
	s.Skip(remote.DefaultQuiet)
	s.until("a draft appears", func() bool { return len(h.PullRequests()) == 1 && h.PullRequests()[0].Draft })

	number := h.PullRequests()[0].Number
	h.Approve(number)
	agent.Call("change_submit", M{"title": "Now", "mergeAt": s.Now().Format(time.RFC3339)})
	s.Skip(time.Minute)
	time.Sleep(time.Second)
	agent.Call("change_get", M{}).Expect("change.state", "submitted") // the approval was not for that

	set(agent, "hello", "title", "Next Tuesday")
	agent.Call("change_submit", M{"mergeAt": s.Now().Add(time.Hour).Format(time.RFC3339)})
	h.Approve(number)
	s.Skip(time.Hour)
	s.has(helloPath, "Next Tuesday")
	s.until("the remote has it", func() bool { return h.Head("main") == s.Head() && h.PullRequests()[0].State != forge.Open })
}

func TestAFreshCloneTakesUpOpenPullRequests(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitLab)
	options := remote.Options{Forge: h.Options, Interval: soon}
	s := syncing(hostedOn(t, h), options)
	set(s.agent(), "hello", "title", "Proposed")
	url := submit(s.agent()).String("change.url")
	s.Stop()

	clone := h.Clone()
	clone.Git("remote", "set-url", "origin", h.Remote)
	s = syncing(clone, options)
	s.inStep()
	s.agent().Call("change_get", M{}).Expect("change.url", url, "change.state", "submitted", "items.0.name", "posts/hello")
	if pulls := h.PullRequests(); len(pulls) != 1 || pulls[0].Title != "An edit" {
		t.Fatal(pulls)
	}
}

func TestChangesCanGoToAFork(t *testing.T) {
	t.Parallel()
	on(t, forge.GitHub, func(t *testing.T, h *forgetest.Host) {
		dir := hostedOn(t, h)
		_, address := h.Fork()
		dir.Git("remote", "add", "mine", address)
		s := syncing(dir, remote.Options{Forge: h.Options, Fork: "mine", Interval: soon})
		agent := s.agent()
		set(agent, "hello", "body", inlineTemplate)
		submit(agent).Expect("held", nil)
		if len(h.PullRequests()) != 1 || h.Head("galley/bot/1") != "" {
			t.Fatal(h.PullRequests(), s.status().Text(""))
		}
		h.Merge(h.PullRequests()[0].Number, forgetest.Squash)
		s.becomes(agent, "bot/1", "merged")
	})
}
