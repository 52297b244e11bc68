package forgetest

import (
	"net/http"
	"strings"

	"github.com/galley-cms/galley/content/review/forge"
)

// Run is a job of a workflow on GitHub Actions.
type Run struct {
	Workflow         int
	Name, Conclusion string
}

// AddRun reports a finished job on a pull request's head, in a suite of its own, as each start of a workflow has.
func (h *Host) AddRun(number int, run Run) {
	f := h.fake()
	f.with(number, func(p *pull) { f.runs[p.HeadSHA] = append(f.runs[p.HeadSHA], run) })
}

// firstRunID is past the ids of the checks of Host.SetCheck. A Run's suite has the same id as it.
const firstRunID = 1000

// isStatus makes Galley's own check, or one with a slash in its name a commit status, and any other a check run.
func isStatus(check forge.Check) bool {
	return strings.Contains(check.Name, "/") || check.Name == forge.StatusName
}

func (g githubAPI) statuses(r *http.Request) reply {
	var found []fields
	for _, check := range g.checks[r.PathValue("commit")] {
		if isStatus(check) {
			found = append(found, fields{"context": check.Name, "state": statusWords[check.State], "target_url": check.URL})
		}
	}
	return page(r, found)
}

// checkRuns gives the latest run of each name in each suite.
func (g githubAPI) checkRuns(r *http.Request) reply {
	var found []fields
	for i, check := range g.latestChecks(r.PathValue("commit")) {
		run := fields{"id": i + 1, "name": check.Name, "status": "completed", "conclusion": statusWords[check.State], "details_url": check.URL}
		run["app"], run["check_suite"] = fields{"id": 1}, fields{"id": 1}
		if check.State == forge.Pending {
			run["status"], run["conclusion"] = "in_progress", nil
		}
		if !isStatus(check) {
			found = append(found, run)
		}
	}
	for i, run := range g.runs[r.PathValue("commit")] {
		found = append(found, fields{
			"id": firstRunID + i, "name": run.Name, "status": "completed", "conclusion": run.Conclusion,
			"app": fields{"id": 2}, "check_suite": fields{"id": firstRunID + i},
		})
	}
	return counted(r, "check_runs", found)
}

func (g githubAPI) workflowRuns(r *http.Request) reply {
	var found []fields
	for i, run := range g.runs[r.FormValue("head_sha")] {
		found = append(found, fields{"workflow_id": run.Workflow, "check_suite_id": firstRunID + i})
	}
	return counted(r, "workflow_runs", found)
}

func counted(r *http.Request, name string, items []fields) reply {
	result := page(r, items)
	result.body = fields{"total_count": len(items), name: result.body}
	return result
}
