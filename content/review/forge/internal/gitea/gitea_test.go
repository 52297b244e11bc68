package gitea

import (
	"net/http"
	"slices"
	"testing"

	sdk "code.gitea.io/sdk/gitea"
)

func TestListsAreWalkedByTheirTotal(t *testing.T) {
	items, pages := []int{1, 2, 3, 4}, 0
	var got []int
	for item, err := range all(func(page sdk.ListOptions) ([]int, *sdk.Response, error) { // A server may give less than is asked for.
		pages++
		reply := &sdk.Response{Response: &http.Response{Header: http.Header{"X-Total-Count": {"4"}}}}
		return items[2*page.Page-2 : 2*page.Page], reply, nil
	}) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, item)
	}
	if !slices.Equal(got, items) || pages != 2 {
		t.Errorf("got %v in %d pages", got, pages)
	}
}

func TestWhereAPullRequestComesFrom(t *testing.T) {
	from := func(repository int64, owner, label string) *sdk.PullRequest {
		head := &sdk.PRBranchInfo{Name: label, RepoID: repository, Repository: &sdk.Repository{Owner: &sdk.User{UserName: owner}}}
		return &sdk.PullRequest{Head: head, Base: &sdk.PRBranchInfo{RepoID: 1}}
	}
	own, forked, deletedFork := from(1, "team", "edit"), from(2, "Bot", "Bot:edit"), &sdk.PullRequest{Head: &sdk.PRBranchInfo{Name: "edit"}}
	got := []bool{
		comesFrom(own, "", "edit"), comesFrom(forked, "bot", "edit"),
		comesFrom(own, "", "other"), comesFrom(own, "bot", "edit"), comesFrom(forked, "", "edit"), comesFrom(deletedFork, "", "edit"),
	}
	if want := []bool{true, true, false, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
