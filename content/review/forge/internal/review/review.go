// Package review holds the rules for pull requests that are the same on every forge.
package review

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

// Verdict is what a reviewer decided.
type Verdict int

// The verdicts. None takes back an earlier one, as an approval of an older commit does.
const (
	None Verdict = iota
	Approves
	WantsChanges
)

// Notes gathers what a forge says about a pull request.
type Notes struct {
	Head     string
	comments []forge.Comment
	verdicts map[string]Verdict
	checks   []forge.Check
	preview  string
}

// Comment notes a comment, unless it is empty.
func (n *Notes) Comment(author, body, path string, line int, at time.Time) {
	if strings.TrimSpace(body) != "" {
		n.comments = append(n.comments, forge.Comment{Author: author, Body: body, Path: path, Line: line, Time: at.UTC()})
	}
}

// Verdict replaces the author's earlier one.
func (n *Notes) Verdict(author string, verdict Verdict) {
	if n.verdicts == nil {
		n.verdicts = map[string]Verdict{}
	}
	n.verdicts[author] = verdict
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
	if n.preview == "" {
		n.preview = webOnly(link)
	}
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
		if check.State == forge.Passed && strings.Contains(strings.ToLower(check.Name), "preview") {
			n.Preview(check.URL)
		}
	}
	feedback := forge.Feedback{HeadSHA: n.Head, Comments: n.comments, Checks: n.checks, PreviewURL: n.preview}
	for _, reviewer := range reviewers {
		switch verdict := n.verdicts[reviewer]; {
		case !writers[reviewer]:
		case verdict == Approves:
			feedback.Approvals = append(feedback.Approvals, reviewer)
		case verdict == WantsChanges:
			feedback.ChangesRequested = append(feedback.ChangesRequested, reviewer)
		}
	}
	return feedback, nil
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
