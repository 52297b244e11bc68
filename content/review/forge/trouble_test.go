package forge_test

import (
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/connect"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/repo/gittest"
)

// signsIn reports whether Git can read the private repository with a forge's credentials.
func signsIn(t *testing.T, f forge.Forge, remote string) bool {
	user, password, err := f.GitCredentials(t.Context())
	must(t, err)
	u, err := url.Parse(remote)
	must(t, err)
	u.User = url.UserPassword(user, password)
	_, err = gittest.Dir{T: t, Path: t.TempDir()}.Try("ls-remote", u.String())
	return err == nil
}

func TestTrouble(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, host *forgetest.Host) {
		f := host.Forge()
		ask := func(f forge.Forge) error {
			_, err := f.Repository(t.Context(), "main")
			return err
		}
		must(t, ask(f)) // Though there is no such branch yet.
		expect(t, signsIn(t, f, host.Remote), true)

		options := host.Options
		options.Token = "revoked-0123456789"
		stranger, err := connect.New(options)
		must(t, err)
		_ = failsWith[*forge.CredentialsError](t, ask(stranger))
		expect(t, strings.Contains(ask(stranger).Error(), options.Token), false)
		expect(t, signsIn(t, stranger, host.Remote), false)

		options = host.Options
		options.Remote = strings.Replace(host.Remote, ".git", "-gone.git", 1)
		lost, err := connect.New(options)
		must(t, err)
		_ = failsWith[*forge.RefusedError](t, ask(lost))

		host.Outage(true)
		calls := host.Calls()
		err = ask(f)
		_, isRefusal := errors.AsType[*forge.RefusedError](err)
		expect(t, []bool{isRefusal, strings.HasSuffix(err.Error(), "502: Bad Gateway"), host.Calls() == calls+1}, []bool{false, true, true})
		host.Outage(false)

		host.RateLimit(true)
		limit := failsWith[*forge.RateLimitError](t, ask(f))
		expect(t, time.Until(limit.RetryAt) <= forgetest.RateLimitWait, true)
		host.RateLimit(false)
		time.Sleep(time.Until(limit.RetryAt))
		must(t, ask(f))
	})
}

func TestGitHubApp(t *testing.T) {
	t.Parallel()
	host := forgetest.New(t, forge.GitHub)
	var earlier connect.Options
	for life, reused := range map[time.Duration]bool{time.Hour: true, time.Minute: false} {
		options := host.App(life)
		app, err := connect.New(options)
		must(t, err)
		_, err = app.Repository(t.Context(), "main")
		must(t, err)
		expect(t, signsIn(t, app, host.Remote), true)
		_, first, _ := app.GitCredentials(t.Context())
		_, second, _ := app.GitCredentials(t.Context())
		expect(t, first == second, reused)
		earlier = options
	}
	host.App(time.Hour)
	replaced, err := connect.New(earlier)
	must(t, err)
	_, err = replaced.Get(t.Context(), 1)
	_ = failsWith[*forge.CredentialsError](t, err)
}

func TestNothingIsSentOnceTheLastRequestIsUsed(t *testing.T) {
	t.Parallel()
	for _, kind := range []forge.Kind{forge.GitHub, forge.GitLab} {
		s := newSite(t, forgetest.New(t, kind))
		s.propose("edit", "post.md", "one\n2\nthree\n")
		s.host.AllowRequests(2)
		_, err := s.Feedback(t.Context(), 1)
		_ = failsWith[*forge.RateLimitError](t, err)
		expect(t, s.host.Refused(), 0)

		_, err = s.host.Forge().Get(t.Context(), 1) // another program of the account's
		_ = failsWith[*forge.RateLimitError](t, err)
		expect(t, s.host.Refused(), 1)
	}
}
