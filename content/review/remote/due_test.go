package remote_test

import (
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/server/sitetest"
)

// due is a site whose first change, the forge's first pull request, is to merge now.
type due struct {
	site
	agent *sitetest.Client
}

func newDue(t *testing.T, h *forgetest.Host, rules *forgetest.Rules) due {
	dir := hostedOn(t, h)
	if rules != nil {
		h.Protect(*rules)
	}
	d := due{site: serveHosted(dir, h)}
	d.agent = d.site.agent()
	set(d.agent, "hello", "title", "Tuesday")
	d.agent.Call("change_submit", M{"title": "On time", "mergeAt": d.Now().Add(time.Minute).Format(time.RFC3339)})
	return d
}

// passTime lets minutes go by until something holds.
func (d due) passTime(what string, holds func() bool) {
	d.T.Helper()
	d.until(what, func() bool {
		d.Skip(time.Minute)
		return holds()
	})
}

func (d due) isBlockedBy(reason string) {
	d.T.Helper()
	d.passTime("the change is blocked by "+reason, func() bool {
		return strings.Contains(d.agent.Call("change_list", M{}).Text("items.*.blocked"), reason)
	})
	if strings.Contains(d.Read(helloPath), "Tuesday") {
		d.T.Fatal("it was merged all the same")
	}
}

func (d due) merges() {
	d.T.Helper()
	d.passTime("the change merges", func() bool { return strings.Contains(d.Read(helloPath), "Tuesday") })
}

func TestChecksThatCannotBeReadHoldAMerge(t *testing.T) {
	t.Parallel()
	for kind, terms := range map[forge.Kind]forgetest.Terms{forge.GitHub: {FineGrained: true}, forge.GitLab: {Lacks: []string{"statuses"}}} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			h := forgetest.New(t, kind)
			h.Restrict(terms)
			d := newDue(t, h, nil)
			d.isBlockedBy(changes.NotApproved)
			h.SetCheck(1, forge.Check{Name: "build", State: forge.Failed})
			h.Approve(1)
			d.isBlockedBy("cannot be read")

			h.Restrict(forgetest.Terms{})
			d.isBlockedBy("have failed: build")
			h.SetCheck(1, forge.Check{Name: "build", State: forge.Pending})
			d.isBlockedBy("have not finished: build")
			h.SetCheck(1, forge.Check{Name: "build", State: forge.Passed})
			d.merges()
		})
	}
}

func TestAnApprovalGivenHereStillWantsTheChecks(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	d := newDue(t, h, nil)
	h.AddRun(1, forgetest.Run{Name: "build", Conclusion: "cancelled"})
	d.must("change_approve", M{"change": "bot/1"})
	d.isBlockedBy("have failed: build")
	h.RateLimit(true)
	d.isBlockedBy("rate limit")
	h.RateLimit(false)
	h.AddRun(1, forgetest.Run{Name: "build", Conclusion: "success"})
	d.merges()
}

func TestAChangeThatIsBehindTakesMainInAndKeepsItsApproval(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, h *forgetest.Host) {
		d := newDue(t, h, &forgetest.Rules{Review: true, UpToDate: true, KeepApprovals: true})
		head := h.Head("galley/bot/1")
		h.Push("main", "Unrelated", "README.md", "Read me.\n")
		d.has("README.md", "Read me.")
		d.isBlockedBy(changes.NotApproved)
		if h.Head("galley/bot/1") != head {
			t.Fatal("a build was spent on a change that nobody has approved")
		}
		h.Approve(1)
		d.merges()
	})
}

func TestAMergeQueueIsJoinedOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kind    forge.Kind
		ruleset bool
	}{"classic": {forge.GitHub, false}, "ruleset": {forge.GitHub, true}, "train": {forge.GitLab, false}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := forgetest.New(t, c.kind)
			d := newDue(t, h, &forgetest.Rules{Queue: true, Ruleset: c.ruleset})
			h.Approve(1)
			d.isBlockedBy("is in the forge's merge queue")
			h.DropFromQueue(1)
			d.isBlockedBy("has left the forge's merge queue")
			if h.Enqueued() != 1 {
				t.Fatalf("it was queued %d times", h.Enqueued())
			}
			if _, err := d.local("change_merge", M{"change": "bot/1"}); err == nil || h.Enqueued() != 2 {
				t.Fatalf("a person's merge: %v, and %d times in the queue", err, h.Enqueued())
			}
			h.Merge(1, forgetest.MergeCommit)
			d.becomes(d.agent, "bot/1", "merged")
		})
	}
}
