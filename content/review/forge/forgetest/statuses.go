package forgetest

import (
	"net/http"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/gittest"
)

// postedStatus is the body of a new commit status, on GitHub or GitLab.
type postedStatus struct {
	State   string `json:"state"`
	Context string `json:"context"`
	Name    string `json:"name"`
	URL     string `json:"target_url"`
}

func (f *fake) addStatus(commit string, check forge.Check) {
	f.checks[commit] = append([]forge.Check{check}, f.checks[commit]...)
}

func (g githubAPI) routeStatuses() {
	g.handle("POST "+githubRepository+"/statuses/{commit}", func(r *http.Request) reply {
		posted := decoded[postedStatus](r)
		for state, word := range statusWords {
			if word == posted.State {
				g.addStatus(r.PathValue("commit"), forge.Check{Name: posted.Context, State: state, URL: posted.URL})
				return created(fields{"context": posted.Context, "state": word})
			}
		}
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	})
}

func (g gitlabAPI) routeStatuses() {
	g.handleProject("POST "+gitlabProject+"/statuses/{commit}", func(r *http.Request, _ *bare) reply {
		posted, commit := decoded[postedStatus](r), r.PathValue("commit")
		state := map[string]forge.CheckState{"running": forge.Pending, "success": forge.Passed, "failed": forge.Failed}[posted.State]
		isRunning := slices.ContainsFunc(g.latestChecks(commit), func(c forge.Check) bool { return c.Name == posted.Name && c.State == forge.Pending })
		switch {
		case state == "":
			return refuse(http.StatusBadRequest, "state does not have a valid value")
		case state == forge.Pending && isRunning:
			return refuse(http.StatusBadRequest, "Cannot transition status via :run from :running")
		}
		g.addStatus(commit, forge.Check{Name: posted.Name, State: state, URL: posted.URL})
		return ok(fields{"name": posted.Name, "status": posted.State})
	})
}

// TryMerge presses Gitea's merge button once it has found no conflict, and reports whether that merged.
func (h *Host) TryMerge(number int) bool {
	h.t.Helper()
	g := h.backend.(*giteaRepository)
	gittest.Eventually(g.t, "Gitea finds the pull request mergeable", func() bool { return g.settled(number).Mergeable })
	merged, _, err := g.api.MergePullRequest(Reviewer, g.name, int64(number), sdk.MergePullRequestOption{Style: sdk.MergeStyleMerge})
	must(g.t, err)
	return merged
}
