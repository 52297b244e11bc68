package connect_test

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/connect"
)

const token = "secret-token"

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func connected(t *testing.T, o connect.Options) forge.Forge {
	t.Helper()
	o.Token = token + "\r\n"
	f, err := connect.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestBadOptions(t *testing.T) {
	const remote = "http://user:" + token + "@127.0.0.1/o/r.git"
	for want, o := range map[string]connect.Options{
		"not an address":     {Remote: "/srv/site.git", Token: token},
		"which kind":         {Remote: remote, Token: token},
		"give a token for":   {Remote: remote, Kind: forge.Gitea},
		"copy it again":      {Remote: remote, Kind: forge.Gitea, Token: "Bearer " + token},
		"only GitHub":        {Remote: remote, Kind: forge.GitLab, AppID: "1"},
		"its private key":    {Remote: remote, Kind: forge.GitHub, AppID: "1"},
		"not an RSA private": {Remote: remote, Kind: forge.GitHub, AppID: "1", AppKey: []byte(token)},
		"front page":         {Remote: remote, Kind: forge.Gitea, Token: token, URL: remote},
	} {
		if _, err := connect.New(o); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	root := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprintf(w, `{"message":%q}`, r.URL.EscapedPath())
	})
	for want, o := range map[string]connect.Options{
		"/api/v3/repos/o/r/pulls/1":                         {Kind: forge.GitHub, Remote: root + "/o/r.git"},
		"/git/api/v1/repos/o/r/pulls/1":                     {Kind: "forgejo", Remote: root + "/git/o/r.git"},
		"/code/api/v1/repos/o/r/pulls/1":                    {Kind: forge.Gitea, Remote: "git@127.0.0.1:o/r.git", URL: root + "/code/"},
		"/api/v4/projects/a%2Fb%2Fr/merge_requests/1":       {Kind: forge.GitLab, Remote: root + "/a/b/r.git"},
		"/lab/api/v4/projects/b%2Fr/merge_requests/1":       {Kind: forge.GitLab, Remote: root + "/lab/b/r.git", URL: root + "/lab"},
		"/lab/api/v4/projects/lab%2Fb%2Fr/merge_requests/1": {Kind: forge.GitLab, Remote: "git@127.0.0.1:lab/b/r.git", URL: root + "/lab"},
	} {
		if _, err := connected(t, o).Get(t.Context(), 1); err == nil || !strings.HasSuffix(err.Error(), "refused: "+want) {
			t.Errorf("got %v, want a call to %s", err, want)
		}
	}
}

func TestFailures(t *testing.T) {
	in := func(d time.Duration) string { return fmt.Sprint(time.Now().Add(d).Unix()) }
	for name, c := range map[string]struct {
		status int
		header http.Header
		body   string
		wait   time.Duration
		reason string
	}{
		"primary limit":   {status: 403, header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {in(20 * time.Minute)}}, wait: 20 * time.Minute},
		"secondary limit": {status: 403, header: http.Header{"X-Ratelimit-Remaining": {"9"}, "X-Ratelimit-Reset": {in(time.Hour)}}, body: `{"message":"You have exceeded a secondary rate limit."}`, wait: time.Minute},
		"seconds":         {status: 429, header: http.Header{"Retry-After": {"300"}}, wait: 5 * time.Minute},
		"date":            {status: 429, header: http.Header{"Retry-After": {time.Now().Add(9 * time.Minute).UTC().Format(http.TimeFormat)}}, wait: 9 * time.Minute},
		"wrong clock":     {status: 429, header: http.Header{"Ratelimit-Reset": {in(900 * time.Hour)}}, wait: time.Hour},
		"permission":      {status: 403, body: `{"message":"Resource not accessible by integration"}`, reason: "Resource not accessible by integration"},
		"problems":        {status: 422, body: `{"message":"Validation Failed","errors":[{"message":"No commits"},{"field":"head","code":"invalid"}]}`, reason: "Validation Failed; No commits; code invalid; field head"},
		"fields":          {status: 400, body: `{"message":{"title":["is too long"]}}`, reason: "title is too long"},
		"echoed token":    {status: 400, body: `{"error":"bad ` + token + `\n"}`, reason: "bad [token]"},
		"page":            {status: 413, body: "<html>", reason: "Request Entity Too Large"},
	} {
		for _, kind := range []forge.Kind{forge.GitHub, forge.GitLab, forge.Gitea} {
			var calls atomic.Int32
			f := connected(t, connect.Options{Kind: kind, Remote: serve(t, func(w http.ResponseWriter, _ *http.Request) {
				calls.Add(1)
				maps.Copy(w.Header(), c.header)
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}) + "/o/r"})
			_, _ = f.Get(t.Context(), 1)
			_, err := f.Get(t.Context(), 1)
			limit, limited := errors.AsType[*forge.RateLimitError](err)
			refusal, refused := errors.AsType[*forge.RefusedError](err)
			waits := limited && (time.Until(limit.RetryAt)-c.wait).Abs() < 30*time.Second && calls.Load() == 1
			if explains := refused && refusal.Reason == c.reason && calls.Load() == 2; !waits && !explains {
				t.Errorf("%s on %s: %v after %d calls", name, kind, err, calls.Load())
			}
		}
	}
}

func TestRedirects(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the token went to another server") })
	root := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.Contains(r.URL.Path, "/away/"):
			http.Redirect(w, r, other, http.StatusFound)
		case strings.Contains(r.URL.Path, "/old/"):
			http.Redirect(w, r, strings.Replace(r.URL.Path, "/old/", "/new/", 1), http.StatusMovedPermanently)
		default:
			_, _ = io.WriteString(w, `{"number":1,"state":"closed"}`)
		}
	})
	renamed := connected(t, connect.Options{Kind: forge.Gitea, Remote: root + "/o/old"})
	if pull, err := renamed.Get(t.Context(), 1); err != nil || pull.State != forge.Closed {
		t.Errorf("reading a renamed repository: %v, %v", pull, err)
	}
	_, away := connected(t, connect.Options{Kind: forge.GitLab, Remote: root + "/away/o/r", URL: root + "/away"}).Get(t.Context(), 1)
	for _, err := range []error{away, renamed.Update(t.Context(), 1, forge.Proposal{Title: "Title"})} {
		if _, refused := errors.AsType[*forge.RefusedError](err); !refused {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}

func TestGitHubWithoutDrafts(t *testing.T) {
	f := connected(t, connect.Options{Kind: forge.GitHub, Remote: serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"draft":true`) {
			http.Error(w, `{"message":"Draft pull requests are not supported in this repository."}`, http.StatusUnprocessableEntity)
			return
		}
		_, _ = io.WriteString(w, `{"number":7}`)
	}) + "/o/r"})
	if pull, err := f.Open(t.Context(), forge.Proposal{Title: "Title", Draft: true}); err != nil || pull.Number != 7 {
		t.Errorf("got %v, %v", pull, err)
	}
}

func TestGitLabMergeWithoutTheRole(t *testing.T) {
	f := connected(t, connect.Options{Kind: forge.GitLab, Remote: serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"id":1,"iid":1,"sha":"abc","state":"opened"}`)
	}) + "/o/r"})
	if err := f.Merge(t.Context(), 1, "abc"); err == nil || !strings.Contains(err.Error(), "refused: this token's role") {
		t.Errorf("got %v", err)
	}
}

func TestGiteaMergeOutwaitsItsCheck(t *testing.T) {
	var tries atomic.Int64
	f := connected(t, connect.Options{Kind: forge.Gitea, Remote: serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && tries.Add(1) < 3 {
			http.Error(w, `{"message":"Please try again later"}`, http.StatusMethodNotAllowed)
			return
		}
		_, _ = io.WriteString(w, `{"allow_squash_merge":true,"number":1,"state":"open","mergeable":true,"head":{"sha":"abc"}}`)
	}) + "/o/r"})
	if err := f.Merge(t.Context(), 1, "abc"); err != nil || tries.Load() != 3 {
		t.Errorf("got %v after %d tries", err, tries.Load())
	}
}

func TestGitLabSigningToken(t *testing.T) {
	f := connected(t, connect.Options{Kind: forge.GitLab, Remote: "http://127.0.0.1/o/r"})
	key := []byte("0123456789abcdef0123456789abcdef")
	for _, c := range []struct {
		age   time.Duration
		body  string
		valid bool
	}{{valid: true}, {age: time.Hour}, {body: "[]"}} {
		stamp, mac := fmt.Sprint(time.Now().Add(-c.age).Unix()), hmac.New(sha256.New, key)
		mac.Write([]byte("id." + stamp + ".{}"))
		header := http.Header{"Webhook-Id": {"id"}, "Webhook-Timestamp": {stamp}, "Webhook-Signature": {"v1,older v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))}}
		if err := f.VerifyWebhook(header, []byte(cmp.Or(c.body, "{}")), "whsec_"+base64.StdEncoding.EncodeToString(key)); (err == nil) != c.valid {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
