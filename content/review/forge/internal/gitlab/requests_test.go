package gitlab

import (
	"fmt"
	"testing"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"
)

func TestStatesOfAMergeRequest(t *testing.T) {
	for _, c := range []struct {
		request sdk.BasicMergeRequest
		want    string
	}{
		{sdk.BasicMergeRequest{State: "opened", DetailedMergeStatus: "checking", HasConflicts: true}, "open"},
		{sdk.BasicMergeRequest{State: "opened", DetailedMergeStatus: "not_approved"}, "open mergeable:true"},
		{sdk.BasicMergeRequest{State: "opened", DetailedMergeStatus: "not_approved", HasConflicts: true}, "open mergeable:false"},
		{sdk.BasicMergeRequest{State: "opened", DetailedMergeStatus: "conflict"}, "open mergeable:false"},
		{sdk.BasicMergeRequest{State: "opened", DetailedMergeStatus: "need_rebase", HasConflicts: true}, "open mergeable:true behind"},
		{sdk.BasicMergeRequest{State: "merged", SHA: "head", SquashCommitSHA: "squash"}, "merged at squash"},
		{sdk.BasicMergeRequest{State: "merged", SHA: "head"}, "merged at head"},
		{sdk.BasicMergeRequest{State: "closed", DetailedMergeStatus: "not_open"}, "closed"},
	} {
		pull := convert(&c.request)
		got := string(pull.State)
		if pull.Mergeable != nil {
			got += fmt.Sprint(" mergeable:", *pull.Mergeable)
		}
		if pull.Behind {
			got += " behind"
		}
		if pull.MergeCommit != "" {
			got += " at " + pull.MergeCommit
		}
		if got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.request.State, c.request.DetailedMergeStatus, got, c.want)
		}
	}
}
