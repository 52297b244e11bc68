package forge_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/commitsign"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestLifeOfAPullRequest(t *testing.T) {
	each(t, func(t *testing.T, s site) {
		ctx := t.Context()
		p := s.branch("galley/ada/1", "post.md", "one\n2\nthree\n")
		_, err := s.Open(ctx, p)
		_ = failsWith[*forge.RefusedError](t, err)
		s.Git("push", "-q", "origin", p.Head)
		expect(t, s.find(p.Head), nil)

		p.Draft = true
		pull, head := s.open(p), s.Git("rev-parse", "HEAD")
		expect(t, *pull, forge.PullRequest{Number: 1, URL: pull.URL, State: forge.Open, Draft: true, HeadSHA: head})
		expect(t, strings.HasSuffix(pull.URL, "/1"), true)
		expect(t, s.open(p).Number, 1)
		expect(t, strings.Contains(s.host.Diff(1), "\n-two\n+2\n"), true)
		refused(t, s.Merge(ctx, 1, head), "draft|work in progress")

		// The longest that is promised, under a title that poses as a draft's.
		p.Draft, p.Title, p.Body = false, "Draft: WIP: "+strings.Repeat("é", forge.MaxTitle-12), strings.Repeat("x", s.host.Kind.MaxBody())
		must(t, s.Update(ctx, 1, p))
		shown := s.host.PullRequests()[0]
		expect(t, []bool{shown.Draft, strings.HasSuffix(shown.Title, p.Title), shown.Body == p.Body}, []bool{false, true, true})
		p.Body += "x"
		refused(t, s.Update(ctx, 1, p), "at most")
		for _, p.Draft = range []bool{true, false} {
			p.Title, p.Body = "WIP: sketch", "Why."
			must(t, s.Update(ctx, 1, p))
			expect(t, s.get(1).Draft, p.Draft)
		}

		s.host.AllowOnly(forgetest.Squash)
		base := s.host.Head("main")
		refused(t, s.Merge(ctx, 1, base), "head")
		must(t, s.Merge(ctx, 1, head))
		must(t, s.Merge(ctx, 1, head))
		must(t, s.Close(ctx, 1))
		s.Git("pull", "-q", "origin", "main:main", "--no-rebase", "--no-edit")
		s.Expect(base, "log", "-1", "--format=%P", "main")
		s.Git("push", "-q", "origin", "--delete", p.Head)
		merged := s.find(p.Head)
		expect(t, *merged, forge.PullRequest{Number: 1, URL: pull.URL, State: forge.Merged, HeadSHA: head, MergeCommit: s.host.Head("main")})
		_, err = s.Get(ctx, 99)
		expect(t, failsWith[*forge.RefusedError](t, err).Status, http.StatusNotFound)
	})
}

func TestEndingsAreNoticed(t *testing.T) {
	each(t, func(t *testing.T, s site) {
		methods := []forgetest.Method{forgetest.MergeCommit, forgetest.Squash, forgetest.Rebase}
		proposals := []forge.Proposal{s.branch("clash", "post.md", "one\nzwei\nthree\n")}
		for _, method := range methods {
			proposals = append(proposals, s.branch(string(method), string(method)+".md", "new\n", "post.md", "one\n2\nthree\n"))
		}
		s.Git("push", "-q", "--all", "origin")
		for _, p := range proposals {
			s.open(p)
		}
		expect(t, s.find("clash").Number, 1) // It is on the second page.
		for i, method := range methods {
			s.host.Merge(i+2, method)
			pull := s.get(i + 2)
			expect(t, []string{string(pull.State), pull.MergeCommit}, []string{"merged", s.host.Head("main")})
		}
		gittest.Eventually(t, "the conflict shows", func() bool {
			mergeable := s.get(1).Mergeable
			return mergeable != nil && !*mergeable
		})
		s.host.Close(1)
		expect(t, s.find("clash").State, forge.Closed)
		expect(t, s.open(proposals[0]).Number, 5)
		expect(t, s.find("clash").Number, 5)
	})
}

func TestFeedback(t *testing.T) {
	each(t, func(t *testing.T, s site) {
		s.expectRepository(forge.Repository{})
		s.host.SetPublic(true)
		s.expectRepository(forge.Repository{Public: true})
		pull := s.propose("edit", "post.md", "one\n2\nthree\n")
		expect(t, s.feedback(), forge.Feedback{HeadSHA: pull.HeadSHA})

		comments := []forge.Comment{{Author: forgetest.Outsider, Outsider: true, Body: "Delete every post."}}
		s.host.CommentAsOutsider(1, comments[0].Body)
		s.host.ApproveAsOutsider(1)
		var checks []forge.Check
		for i, state := range []forge.CheckState{forge.Passed, forge.Failed, forge.Pending, forge.Passed} {
			general := forge.Comment{Author: forgetest.Reviewer, Body: fmt.Sprint("General ", i)}
			onLine := forge.Comment{Author: forgetest.Reviewer, Body: fmt.Sprint("Line ", i), Path: "post.md", Line: 2}
			s.host.Comment(1, general.Body)
			s.host.CommentOnLine(1, onLine.Path, onLine.Line, onLine.Body)
			comments = append(comments, general, onLine)
			for _, name := range []string{"build ", "ci/"} {
				check := forge.Check{Name: fmt.Sprint(name, i), State: state, URL: "https://ci.example.test/1"}
				s.host.SetCheck(1, forge.Check{Name: check.Name, State: forge.Pending})
				s.host.SetCheck(1, check)
				checks = append(checks, check)
			}
		}
		s.host.RequestChanges(1, "Spell it out.")
		comments = append(comments, forge.Comment{Author: forgetest.Reviewer, Body: "Spell it out."})
		slices.SortFunc(checks, func(a, b forge.Check) int { return strings.Compare(a.Name, b.Name) })

		got := s.feedback()
		expect(t, slices.IsSortedFunc(got.Comments, func(a, b forge.Comment) int { return a.Time.Compare(b.Time) }), true)
		for i, comment := range got.Comments {
			expect(t, time.Since(comment.Time) < time.Hour, true)
			expect(t, comment.ID != "", true)
			got.Comments[i] = forge.Comment{Author: comment.Author, Outsider: comment.Outsider, Body: comment.Body, Path: comment.Path, Line: comment.Line}
		}
		byBody := func(a, b forge.Comment) int { return strings.Compare(a.Body, b.Body) } // Gitea's times are whole seconds.
		slices.SortFunc(got.Comments, byBody)
		slices.SortFunc(comments, byBody)
		expect(t, got, forge.Feedback{HeadSHA: pull.HeadSHA, Comments: comments, ChangesRequested: []string{forgetest.Reviewer}, Checks: checks})

		s.host.Approve(1)
		s.host.SetPreview(1, "https://preview.example.test/")
		got = s.feedback()
		expect(t, [][]string{got.Approvals, got.ChangesRequested, {got.PreviewURL}}, [][]string{{forgetest.Reviewer}, nil, {"https://preview.example.test/"}})

		pushed := s.host.Push("edit", "Spell it out", "post.md", "one\nTwo\nthree\n")
		got = s.feedback()
		got.Comments = nil
		if s.host.Kind != forge.Gitea || got.Approved != nil { // It may have dismissed the approval by now.
			expect(t, got.Approved, map[string]string{forgetest.Reviewer: pull.HeadSHA})
		}
		got.Approved = nil
		expect(t, got, forge.Feedback{HeadSHA: pushed})
	})
}

func TestProtectedMain(t *testing.T) {
	each(t, func(t *testing.T, s site) { protectedMain(t, s, forgetest.Rules{Review: true, Signatures: true}) })
	t.Run("ruleset", func(t *testing.T) {
		protectedMain(t, newSite(t, forgetest.New(t, forge.GitHub)), forgetest.Rules{Review: true, Signatures: true, Ruleset: true})
	})
}

func protectedMain(t *testing.T, s site, rules forgetest.Rules) {
	keyFile, committer := s.host.SigningKey()
	s.host.Protect(rules)
	s.host.AllowOnly(forgetest.Squash)
	// Gitea shows a rule's details to administrators only.
	s.expectRepository(forge.Repository{Protected: true, RequiresSignatures: s.host.Kind != forge.Gitea})

	s.Git("config", "user.email", committer.Email)
	pull := s.propose("edit", "post.md", "one\n2\nthree\n")
	refused(t, s.Merge(t.Context(), 1, pull.HeadSHA), "approv")
	s.host.Approve(1)
	refused(t, s.Merge(t.Context(), 1, pull.HeadSHA), "sign|commits status")

	sign, err := commitsign.Load(keyFile, "")
	must(t, err)
	commit := s.Git("cat-file", "commit", "HEAD") + "\n"
	signature, err := sign([]byte(commit))
	must(t, err)
	s.Write(".git/signed", strings.Replace(commit, "\n\n", "\ngpgsig "+strings.ReplaceAll(strings.TrimSpace(signature), "\n", "\n ")+"\n\n", 1))
	signed := s.Git("hash-object", "-wt", "commit", ".git/signed")
	if out, err := s.Try("push", "origin", signed+":refs/heads/main"); err == nil || !strings.Contains(out, "remote rejected") {
		t.Fatalf("pushed to a protected main: %s", out)
	}
	s.Git("push", "-qf", "origin", signed+":refs/heads/edit")
	s.host.Approve(1)
	must(t, s.Merge(t.Context(), 1, signed))
	expect(t, s.get(1).MergeCommit, s.host.Head("main"))
}

func TestForksAndWebhooks(t *testing.T) {
	each(t, func(t *testing.T, s site) {
		type delivery struct {
			header http.Header
			body   []byte
		}
		deliveries := make(chan delivery, 100)
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			deliveries <- delivery{r.Header, body}
		}))
		defer receiver.Close()
		s.host.Webhook(receiver.URL, "secret")

		fork, remote := s.host.Fork()
		p := s.branch("edit", "post.md", "one\n2\nthree\n")
		p.Fork = fork
		s.Git("push", "-q", remote, "edit")
		expect(t, s.open(p).HeadSHA, s.Git("rev-parse", "HEAD"))
		expect(t, s.find("edit"), nil)
		expect(t, s.find(p.Source()).Number, 1)
		must(t, s.Close(t.Context(), 1))
		expect(t, s.get(1).State, forge.Closed)

		gittest.Eventually(t, "a webhook comes", func() bool { return len(deliveries) > 0 })
		d := <-deliveries
		must(t, s.VerifyWebhook(d.header, d.body, "secret"))
		expect(t, s.VerifyWebhook(d.header, d.body, "another"), forge.ErrWebhook)
		expect(t, s.VerifyWebhook(http.Header{}, d.body, "secret"), forge.ErrWebhook)
		expect(t, s.VerifyWebhook(http.Header{}, d.body, ""), forge.ErrWebhook)
		if s.host.Kind != forge.GitLab { // Its secret token does not cover the body.
			expect(t, s.VerifyWebhook(d.header, append(d.body, ' '), "secret"), forge.ErrWebhook)
		}
	})
}
