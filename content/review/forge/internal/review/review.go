// Package review holds the rules for pull requests that are the same on every forge.
package review

import (
	"cmp"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// verdict is what a reviewer last decided.
type verdict struct {
	// approved is a commit, or "".
	approved     string
	wantsChanges bool
}

// Notes gathers what a forge says about a pull request.
type Notes struct {
	// Head is the request's commit, and Page its address on the forge.
	Head, Page string
	comments   []forge.Comment
	verdicts   map[string]verdict
	checks     []forge.Check
	unread     []string
	preview    string
}

// Comment notes a comment, unless it is empty.
func (n *Notes) Comment(c forge.Comment) {
	if strings.TrimSpace(c.Body) != "" {
		c.Time = c.Time.UTC()
		n.comments = append(n.comments, c)
	}
}

// Approve, RequestChanges and Withdraw each replace the author's earlier verdict.
func (n *Notes) Approve(author, commit string) { n.decide(author, verdict{approved: commit}) }

// RequestChanges is described at Approve.
func (n *Notes) RequestChanges(author string) { n.decide(author, verdict{wantsChanges: true}) }

// Withdraw is described at Approve.
func (n *Notes) Withdraw(author string) { n.decide(author, verdict{}) }

func (n *Notes) decide(author string, decided verdict) {
	if n.verdicts == nil {
		n.verdicts = map[string]verdict{}
	}
	n.verdicts[author] = decided
}

// Unread takes the outcome of reading one kind of check. A refusal is noted with
// its remedy, so that the rest can still be shown; other errors are returned.
func (n *Notes) Unread(err error, remedy string) error {
	if wire.Refused(err, http.StatusForbidden, http.StatusNotFound) {
		n.unread = append(n.unread, remedy)
		return nil
	}
	return err
}

// Check notes a check, whose state is in the words of any forge.
func (n *Notes) Check(name, state, link string) {
	check := forge.Check{Name: name, State: forge.Pending, URL: webOnly(link)}
	switch state {
	case "success", "neutral", "skipped", "warning":
		check.State = forge.Passed
	case "failure", "failed", "error", "cancelled", "canceled", "timed_out", "action_required", "startup_failure", "stale":
		check.State = forge.Failed
	}
	n.checks = append(n.checks, check)
}

// Preview notes where the head is deployed. The first link counts.
func (n *Notes) Preview(link string) {
	n.preview = cmp.Or(n.preview, webOnly(link))
}

// Feedback puts the notes in order. It asks canWrite once about each author.
func (n *Notes) Feedback(canWrite func(author string) (bool, error)) (forge.Feedback, error) {
	reviewers := slices.Sorted(maps.Keys(n.verdicts))
	authors := slices.Clone(reviewers)
	for _, comment := range n.comments {
		authors = append(authors, comment.Author)
	}
	writers := map[string]bool{"": false} // A deleted account has no name.
	for _, author := range authors {
		if _, asked := writers[author]; !asked {
			var err error
			writers[author], err = canWrite(author)
			if err != nil {
				return forge.Feedback{}, err
			}
		}
	}
	for i := range n.comments {
		n.comments[i].Outsider = !writers[n.comments[i].Author]
	}
	slices.SortStableFunc(n.comments, func(a, b forge.Comment) int { return a.Time.Compare(b.Time) })
	slices.SortStableFunc(n.checks, func(a, b forge.Check) int { return strings.Compare(a.Name, b.Name) })
	for _, check := range n.checks {
		if n.leadsToPreview(check) {
			n.Preview(check.URL)
		}
	}
	feedback := forge.Feedback{HeadSHA: n.Head, Comments: n.comments, Checks: n.checks, PreviewURL: n.preview}
	feedback.ChecksError = strings.Join(n.unread, " ")
	for _, reviewer := range reviewers {
		verdict := n.verdicts[reviewer]
		switch {
		case !writers[reviewer]:
		case verdict.wantsChanges:
			feedback.ChangesRequested = append(feedback.ChangesRequested, reviewer)
		case verdict.approved != "":
			if feedback.Approved == nil {
				feedback.Approved = map[string]string{}
			}
			feedback.Approved[reviewer] = verdict.approved
			if verdict.approved == n.Head {
				feedback.Approvals = append(feedback.Approvals, reviewer)
			}
		}
	}
	return feedback, nil
}

// dashboards are where hosts report on a deployment. None of them serves one.
var dashboards = []string{"vercel.com", "app.netlify.com", "dash.cloudflare.com", "dashboard.render.com"}

// leadsToPreview goes by a check's name, unless its link is to the page of a job.
func (n *Notes) leadsToPreview(check forge.Check) bool {
	name, host := strings.ToLower(check.Name), hostOf(check.URL)
	if check.State != forge.Passed || !strings.Contains(name, "preview") || strings.Contains(name, "comment") {
		return false
	}
	return host != hostOf(n.Page) && !slices.Contains(dashboards, host)
}

func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

func webOnly(link string) string {
	if u, err := url.Parse(link); err != nil || (u.Scheme != "https" && u.Scheme != "http") {
		return ""
	}
	return link
}

var draftMark = regexp.MustCompile(`(?i)^\s*(?:(?:draft|wip):|[\[(](?:draft|wip)[\])])`)

// Title is for forges that know a draft by a prefix. A title that happens to
// start with one is kept from acting as one by a character without width.
func Title(p forge.Proposal, prefix string) string {
	switch {
	case p.Draft:
		return prefix + p.Title
	case draftMark.MatchString(p.Title):
		return "\u2060" + p.Title
	}
	return p.Title
}

// Updates converts an SDK's list of pull requests.
func Updates[T any](pulls iter.Seq2[T, error], convert func(T) forge.Update) iter.Seq2[forge.Update, error] {
	return func(yield func(forge.Update, error) bool) {
		for pull, err := range pulls {
			if err != nil {
				yield(forge.Update{}, err)
				return
			}
			if !yield(convert(pull), nil) {
				return
			}
		}
	}
}
