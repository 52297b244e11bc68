package forgetest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

// fake is the state that the fake GitHub and GitLab share; only their APIs differ.
type fake struct {
	t    testing.TB
	kind forge.Kind
	api  *http.ServeMux
	// root holds the bare repositories, and direct serves them to the Reviewer.
	root       string
	direct     *httptest.Server
	deliveries sync.WaitGroup
	// lastDelivery is the status that the last webhook got.
	lastDelivery atomic.Int64

	mu              sync.Mutex
	origin, forked  *bare
	pulls           []*pull
	public          bool
	rules           *Rules
	only            Method
	trusted         string
	checks          map[string][]forge.Check // By commit, latest first.
	previews        []preview                // Latest first.
	hookURL, secret string
	app             *githubApp
	terms           Terms
	runs            map[string][]Run // By commit, oldest first.
	enqueued        int
}

type pull struct {
	PullRequest
	source                 *bare
	mergeBase, mergeCommit string
	method                 Method
	remarks                []remark
	versions               []version // Latest first.
	// checked is false until the request is read after a push, as both forges look for conflicts lazily.
	checked bool
	// baseSeen is the base's commit when the request was last compared with it, and queued the head that is in the merge queue.
	baseSeen, queued string
	updatedAt        time.Time
	// conflicts is the outcome for the two commits in compared.
	compared  string
	conflicts bool
}

// touch notes an update, in the whole seconds that GitHub tells.
func (p *pull) touch() { p.updatedAt = time.Now().UTC().Truncate(time.Second) }

// remark is a comment, or a review if it has a verdict.
type remark struct {
	author, body, path, verdict, commit string
	line                                int
	// thread is the id of the remark that began it, and resolved is set on that one.
	id, thread int
	resolved   bool
	at         time.Time
}

const (
	approved         = "APPROVED"
	changesRequested = "CHANGES_REQUESTED"
)

type version struct {
	commit string
	at     time.Time
}

type preview struct{ commit, link string }

var statusWords = map[forge.CheckState]string{forge.Pending: "pending", forge.Passed: "success", forge.Failed: "failure"}

func newFake(t testing.TB, kind forge.Kind) *fake {
	f := &fake{t: t, kind: kind, api: http.NewServeMux(), root: t.TempDir(), checks: map[string][]forge.Check{}}
	f.runs = map[string][]Run{}
	_, err := descriptions[kind]() // which is slow, and so is not left to the first request
	must(t, err)
	if kind == forge.GitHub {
		f.origin = f.newBare(1, Reviewer, "init", "-qb", "main")
		githubAPI{f}.route()
	} else {
		f.origin = f.newBare(1, "group/subgroup", "init", "-qb", "main")
		gitlabAPI{f}.route()
	}
	f.direct = httptest.NewServer(f)
	t.Cleanup(func() {
		f.direct.Close()
		f.deliveries.Wait()
	})
	return f
}

func (f *fake) change(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

// with acts on a pull request.
func (f *fake) with(number int, do func(*pull)) {
	f.t.Helper()
	f.change(func() {
		if number < 1 || number > len(f.pulls) {
			f.t.Fatalf("there is no pull request %d", number)
		}
		f.follow()
		do(f.pulls[number-1])
	})
}

func (f *fake) PullRequests() (all []PullRequest) {
	f.change(func() {
		for _, p := range f.pulls {
			all = append(all, p.PullRequest)
		}
	})
	return all
}

func (f *fake) Diff(number int) (diff string) {
	f.with(number, func(p *pull) { diff = f.origin.Git("diff", p.mergeBase, p.HeadSHA) + "\n" })
	return diff
}

func (f *fake) remark(number int, r remark) {
	f.with(number, func(p *pull) { f.add(p, r) })
}

func (f *fake) Comment(number int, body string) {
	f.remark(number, remark{author: Reviewer, body: body})
}

func (f *fake) CommentAsOutsider(number int, body string) {
	f.remark(number, remark{author: Outsider, body: body})
}

func (f *fake) CommentOnLine(number int, path string, line int, body string) {
	f.remark(number, remark{author: Reviewer, body: body, path: path, line: line})
}

func (f *fake) Approve(number int) { f.remark(number, remark{author: Reviewer, verdict: approved}) }

func (f *fake) ApproveAsOutsider(number int) {
	f.remark(number, remark{author: Outsider, verdict: approved})
}

func (f *fake) RequestChanges(number int, body string) {
	f.remark(number, remark{author: Reviewer, body: body, verdict: changesRequested})
}

func (f *fake) SetCheck(number int, check forge.Check) {
	f.with(number, func(p *pull) { f.addStatus(p.HeadSHA, check) })
}

func (f *fake) SetPreview(number int, link string) {
	f.with(number, func(p *pull) { f.previews = append([]preview{{p.HeadSHA, link}}, f.previews...) })
}

func (f *fake) Merge(number int, method Method) {
	f.with(number, func(p *pull) {
		if obstacle := f.obstacle(p); obstacle != none {
			f.t.Fatalf("pull request %d cannot be merged: %s", number, obstacle)
		}
		must(f.t, f.merge(p, method))
	})
}

func (f *fake) Close(number int) { f.with(number, f.close) }

func (f *fake) close(p *pull) {
	p.State = forge.Closed
	p.touch()
	f.notify()
}

func (f *fake) AllowOnly(method Method) { f.change(func() { f.only = method }) }

func (f *fake) allows(method Method) bool { return f.only == "" || f.only == method }

func (f *fake) Protect(rules Rules) { f.change(func() { f.rules = &rules }) }

func (f *fake) SetPublic(public bool) { f.change(func() { f.public = public }) }

func (f *fake) Webhook(address, secret string) {
	f.change(func() { f.hookURL, f.secret = address, secret })
}

func (f *fake) trust(publicKey string) { f.change(func() { f.trusted = publicKey }) }

// fork is in a subgroup on GitLab.
func (f *fake) fork() (owner string) {
	owner = Bot
	if f.kind == forge.GitLab {
		owner = "team/" + Bot
	}
	f.change(func() { f.forked = f.newBare(2, owner, "clone", "-q", f.origin.Path) })
	return owner
}

// newestFirst returns the pull requests by when they were opened, or else updated.
func (f *fake) newestFirst(byUpdate bool) []*pull {
	pulls := slices.Clone(f.pulls)
	slices.Reverse(pulls)
	if byUpdate {
		slices.SortStableFunc(pulls, func(a, b *pull) int { return b.updatedAt.Compare(a.updatedAt) })
	}
	return pulls
}

func (f *fake) reviewerRemote() string {
	return signedIn(f.t, f.direct.URL+"/"+f.origin.path+".git", Reviewer, tokenOf(Reviewer))
}

// verdictOf returns a reviewer's last review.
func (p *pull) verdictOf(author string) (last remark) {
	for _, r := range p.remarks {
		if r.author == author && r.verdict != "" {
			last = r
		}
	}
	return last
}

// latestChecks returns one check of each name.
func (f *fake) latestChecks(commit string) (latest []forge.Check) {
	seen := map[string]bool{}
	for _, check := range f.checks[commit] {
		if !seen[check.Name] {
			seen[check.Name] = true
			latest = append(latest, check)
		}
	}
	return latest
}
