package github

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
)

func TestEndpoints(t *testing.T) {
	for root, want := range map[string][2]string{
		"https://github.com":       {"https://api.github.com/", "https://api.github.com/graphql"},
		"https://team.ghe.com":     {"https://api.team.ghe.com/", "https://api.team.ghe.com/graphql"},
		"https://git.example.test": {"https://git.example.test/api/v3/", "https://git.example.test/api/graphql"},
	} {
		if rest, graphQL := endpoints(root); [2]string{rest, graphQL} != want {
			t.Errorf("%s has %s and %s", root, rest, graphQL)
		}
	}
}

func TestStatesOfAPullRequest(t *testing.T) {
	for reply, holds := range map[string]func(*forge.PullRequest) bool{
		`{"state":"open","mergeable":true,"mergeable_state":"behind"}`: func(p *forge.PullRequest) bool { return p.Behind && *p.Mergeable },
		`{"state":"open","mergeable":false,"mergeable_state":"dirty"}`: func(p *forge.PullRequest) bool { return !p.Behind && !*p.Mergeable },
		`{"state":"open","merge_commit_sha":"trial"}`:                  func(p *forge.PullRequest) bool { return p.Mergeable == nil && p.MergeCommit == "" },
		`{"state":"closed","merge_commit_sha":"trial"}`:                func(p *forge.PullRequest) bool { return p.State == forge.Closed && p.MergeCommit == "" },
		`{"state":"closed","merged_at":"2026-01-02T03:04:05Z","merge_commit_sha":"c"}`: func(p *forge.PullRequest) bool {
			return p.State == forge.Merged && p.MergeCommit == "c"
		},
	} {
		var pull sdk.PullRequest
		if err := json.Unmarshal([]byte(reply), &pull); err != nil || !holds(convert(&pull)) {
			t.Errorf("%s gives %+v, %v", reply, convert(&pull), err)
		}
	}
}

func TestLatestRuns(t *testing.T) {
	run := func(id, app int64, name string) *sdk.CheckRun {
		return &sdk.CheckRun{ID: &id, Name: &name, App: &sdk.App{ID: &app}, CheckSuite: &sdk.CheckSuite{ID: &id}}
	}
	runs := []*sdk.CheckRun{run(1, 1, "build"), run(3, 1, "build"), run(2, 1, "build"), run(4, 2, "build"), run(5, 1, "lint")}
	for _, c := range []struct {
		workflows map[int64]int64
		want      []int64
	}{{nil, []int64{5, 4, 3}}, {map[int64]int64{1: 7, 2: 8, 3: 7}, []int64{5, 4, 3, 2}}} {
		var got []int64
		for _, run := range latestRuns(runs, c.workflows) {
			got = append(got, run.GetID())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("with the workflows %v: got %v, want %v", c.workflows, got, c.want)
		}
	}
}

func TestAWebhookForEverythingSendsPushes(t *testing.T) {
	all, some := webhook("", []string{"*"}), webhook("", []string{"pull_request_review"})
	if !all.Pushes || !all.PullRequests || some.Pushes || some.PullRequests {
		t.Errorf("got %+v and %+v", all, some)
	}
}
