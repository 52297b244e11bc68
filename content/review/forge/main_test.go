package forge_test

import (
	"errors"
	"reflect"
	"regexp"
	"testing"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestMain(m *testing.M) { forgetest.Main(m) }

// site is Galley's side of a host: a checkout and a connection.
type site struct {
	forge.Forge
	gittest.Dir
	host *forgetest.Host
}

func each(t *testing.T, test func(*testing.T, site)) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, host *forgetest.Host) { test(t, newSite(t, host)) })
}

func newSite(t *testing.T, host *forgetest.Host) site {
	s := site{host.Forge(), gittest.New(t, "post.md", "one\ntwo\nthree\n"), host}
	s.Git("remote", "add", "origin", host.BotRemote())
	host.Seed(s.Dir)
	return s
}

// branch commits files on a new branch from main, without pushing.
func (s site) branch(name string, files ...string) forge.Proposal {
	s.Git("checkout", "-qb", name, "main")
	s.Commit("Edit "+name, files...)
	return forge.Proposal{Head: name, Base: "main", Title: "Edit " + name, Body: "Why."}
}

func (s site) propose(name string, files ...string) *forge.PullRequest {
	p := s.branch(name, files...)
	s.Git("push", "-q", "origin", name)
	return s.open(p)
}

func (s site) open(p forge.Proposal) *forge.PullRequest {
	s.T.Helper()
	pull, err := s.Open(s.T.Context(), p)
	must(s.T, err)
	return pull
}

func (s site) get(number int) *forge.PullRequest {
	s.T.Helper()
	pull, err := s.Get(s.T.Context(), number)
	must(s.T, err)
	return pull
}

func (s site) find(head string) *forge.PullRequest {
	s.T.Helper()
	pull, err := s.Find(s.T.Context(), head)
	must(s.T, err)
	return pull
}

// feedback is on the first pull request.
func (s site) feedback() forge.Feedback {
	s.T.Helper()
	feedback, err := s.Feedback(s.T.Context(), 1)
	must(s.T, err)
	return feedback
}

func (s site) expectRepository(want forge.Repository) {
	s.T.Helper()
	got, err := s.Repository(s.T.Context(), "main")
	must(s.T, err)
	expect(s.T, got, want)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func failsWith[E error](t testing.TB, err error) E {
	t.Helper()
	typed, is := errors.AsType[E](err)
	if !is {
		t.Fatalf("got %v, want a %T", err, typed)
	}
	return typed
}

func refused(t testing.TB, err error, words string) {
	t.Helper()
	if reason := failsWith[*forge.RefusedError](t, err).Reason; !regexp.MustCompile("(?i)" + words).MatchString(reason) {
		t.Fatalf("refused with %q, want %s", reason, words)
	}
}
