package forgetest

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/review/forge"
)

// fields is a JSON object. The fakes spell their replies out, and share no type with the SDKs that read them.
type fields map[string]any

type reply struct {
	status int
	body   any
	header http.Header
}

func ok(body any) reply { return reply{status: http.StatusOK, body: body} }

func created(body any) reply { return reply{status: http.StatusCreated, body: body} }

func refuse(status int, message any) reply {
	return reply{status: status, body: fields{"message": message}}
}

func (r reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.MarshalWrite(w, r.body, json.Deterministic(true))
}

// fakeKey is that of the fake in a request's context.
type fakeKey struct{}

// page returns the page of a list that a request asks for, with both forges' headers.
func page(r *http.Request, items []fields) reply {
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, size = max(number, 1), r.Context().Value(fakeKey{}).(*fake).pageSize(size)
	result := ok(items[min((number-1)*size, len(items)):min(number*size, len(items))])
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		result.header = http.Header{
			"Link":        {fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.EscapedPath(), query.Encode())},
			"X-Next-Page": {query.Get("page")},
		}
	}
	return result
}

// decoded reads a request's body. What does not parse counts as left out.
func decoded[T any](r *http.Request) (body T) {
	_ = json.UnmarshalRead(r.Body, &body)
	return body
}

func tokenOf(user string) string { return "token-of-" + user }

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (f *fake) isBot(token string) bool { return token == tokenOf(Bot) || f.app.issued(token) }

// handle adds a route that only the Bot may call.
func (f *fake) handle(pattern string, answer func(*http.Request) reply) {
	f.api.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		refusal, isRefused := f.refusal(r)
		switch {
		case f.isBot(bearer(r)) && isRefused:
			refusal.write(w)
		case f.isBot(bearer(r)):
			answer(r).write(w)
		case f.kind == forge.GitHub:
			refuse(http.StatusUnauthorized, "Bad credentials").write(w)
		default:
			refuse(http.StatusUnauthorized, "401 Unauthorized").write(w)
		}
	})
}

// handlePull adds a route with {number} in it.
func (f *fake) handlePull(pattern string, answer func(*http.Request, *pull) reply) {
	f.handle(pattern, func(r *http.Request) reply {
		number, _ := strconv.Atoi(r.PathValue("number"))
		if number < 1 || number > len(f.pulls) {
			return refuse(http.StatusNotFound, "Not Found")
		}
		if r.Method != http.MethodGet {
			f.pulls[number-1].touch()
		}
		return answer(r, f.pulls[number-1])
	})
}

// ServeHTTP answers only once it has let go of the state, so that a push is
// taken in before its client hears of success.
func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body) // CGI takes no chunks.
	if err != nil {
		return
	}
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	r = r.WithContext(context.WithValue(r.Context(), fakeKey{}, f))
	recorded := httptest.NewRecorder()
	f.change(func() {
		if strings.HasPrefix(r.URL.Path, "/api/") {
			f.api.ServeHTTP(recorded, r)
			f.holdToDescription(r, body, recorded.Code, recorded.Body.Bytes())
			f.tag(recorded, r)
		} else {
			f.serveGit(recorded, r)
		}
	})
	maps.Copy(w.Header(), recorded.Header())
	w.WriteHeader(recorded.Code)
	_, _ = recorded.Body.WriteTo(w)
}

// tag gives a read an ETag, and turns it into a 304 if the client has that.
func (f *fake) tag(recorded *httptest.ResponseRecorder, r *http.Request) {
	if r.Method != http.MethodGet || recorded.Code != http.StatusOK {
		return
	}
	covered := recorded.Body.String()
	if !f.terms.FullPages { // A client cannot tell that such a short page is full.
		covered += recorded.Header().Get("Link")
	}
	tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256([]byte(covered)))
	recorded.Header().Set("ETag", tag)
	if r.Header.Get("If-None-Match") == tag {
		recorded.Code = http.StatusNotModified
		recorded.Header().Del("Link")
		recorded.Body.Reset()
	}
}

func (f *fake) serveGit(w http.ResponseWriter, r *http.Request) {
	user, token, _ := r.BasicAuth()
	pushes := strings.Contains(r.URL.String(), "git-receive-pack")
	if !f.isBot(token) && token != tokenOf(Reviewer) && (pushes || !f.public) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Git"`)
		http.Error(w, "Authentication failed", http.StatusUnauthorized)
		return
	}
	if pushes && f.isBot(token) && !f.mayPush(token, r.URL.Path) {
		http.Error(w, "Write access to repository not granted.", http.StatusForbidden)
		return
	}
	env := []string{"GIT_PROJECT_ROOT=" + f.root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "REMOTE_USER=" + user}
	if f.rules != nil && f.isBot(token) && strings.HasPrefix(r.URL.Path, "/"+f.origin.path) {
		refusal := "error: GH006: Protected branch update failed for refs/heads/main."
		if f.kind == forge.GitLab {
			refusal = "GitLab: You are not allowed to push code to protected branches on this project."
		} else if f.rules.Ruleset {
			refusal = "error: GH013: Repository rule violations found for refs/heads/main."
		}
		env = append(env, "PROTECTED_REF=refs/heads/main", "REFUSAL="+refusal)
	}
	if f.isBot(token) {
		env = append(env, "WORKFLOW_REFUSAL="+f.workflowRefusal(token))
	}
	git, _ := exec.LookPath("git")
	(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Dir: f.root, Env: env, Stderr: io.Discard}).ServeHTTP(w, r)
	if pushes && r.Method == http.MethodPost {
		f.follow()
		f.notify()
	}
}

// notify delivers a webhook in the background, once. Whatever happened, it is a push event that names only the repository.
func (f *fake) notify() {
	if f.hookURL == "" {
		return
	}
	body := `{"repository":{"name":"` + repositoryName + `"}}`
	request, err := http.NewRequest(http.MethodPost, f.hookURL, strings.NewReader(body))
	if err != nil {
		f.t.Error(err)
		return
	}
	request.Header.Set("Content-Type", "application/json")
	if f.kind == forge.GitHub {
		mac := hmac.New(sha256.New, []byte(f.secret))
		mac.Write([]byte(body))
		request.Header.Set("X-GitHub-Event", "push")
		request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	} else {
		request.Header.Set("X-Gitlab-Event", "Push Hook")
		request.Header.Set("X-Gitlab-Token", f.secret)
	}
	f.deliveries.Go(func() {
		if response, err := (&http.Client{Timeout: 10 * time.Second}).Do(request); err == nil {
			f.lastDelivery.Store(int64(response.StatusCode))
			response.Body.Close()
		}
	})
}
