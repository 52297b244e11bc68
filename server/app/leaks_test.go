package app_test

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/delivery/events"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/server/sitetest"
)

// reader is someone who tries to come by the marks.
type reader struct {
	*access.Caller
	name string
	// headers are their credentials.
	headers []string
	seen    map[string]bool
}

func (s *markedSite) token(agent string, role access.Role, scopes ...access.Scope) *reader {
	issued, err := s.App.Accounts.CreateToken(accounts.TokenRequest{Name: agent, Role: role, Scopes: scopes})
	if err != nil {
		s.T.Fatal(err)
	}
	caller, err := s.App.Accounts.Authenticate(issued.Secret)
	if err != nil {
		s.T.Fatal(err)
	}
	return &reader{caller, fmt.Sprint(role, scopes), []string{"Authorization", "Bearer " + issued.Secret}, map[string]bool{}}
}

func (s *markedSite) person(role access.Role) *reader {
	cookie := s.SignedIn("a-"+string(role), role).Cookie
	return &reader{s.App.Accounts.Session(cookie.Value), "a signed-in " + string(role), []string{"Cookie", cookie.Name + "=" + cookie.Value}, map[string]bool{}}
}

// hear fails for each mark in an answer that is not the reader's to read, and that they did not send.
func (r *reader) hear(t testing.TB, question, answer string) {
	for mark, mayRead := range readersOf {
		at := strings.Index(answer, mark)
		if at < 0 || strings.Contains(question, mark) {
			continue
		}
		if r.seen[mark] = true; r.Caller == nil || !mayRead(r.Caller) {
			t.Errorf("%s learns %s from %.200s: …%s…", r.name, mark, question, answer[max(0, at-100):min(len(answer), at+40)])
		}
	}
}

func asJSON(v any) string {
	text, _ := json.Marshal(v, json.Deterministic(true)) // a test's own values, and results
	return string(text)
}

// argumentsFor returns, for each aim, what a tool takes of it, with samples for what else it needs.
func (s *markedSite) argumentsFor(tool *mcp.Tool) (all []string) {
	schema := tool.Input.FullSchema()
	for _, aim := range s.aims {
		arguments := mcptest.Sample(schema).(sitetest.M)
		for _, p := range schema.Properties {
			if v, has := aim[p.Name]; has {
				arguments[p.Name] = v
			}
		}
		// The first change stays as it was planted, for the next reader.
		if arguments["change"] != "1" || tool.ReadOnly || tool.Name == "change_sync" {
			all = append(all, asJSON(arguments))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (s *markedSite) call(r *reader, tool, arguments string) {
	ctx := context.Background()
	result, err := s.App.Catalogue.Call(ctx, r.Caller, tool, []byte(arguments))
	answer := string(result)
	if err != nil {
		failure := mcp.Explain(ctx, slog.New(slog.DiscardHandler), tool, err)
		if answer = asJSON(failure); failure == nil {
			s.T.Errorf("%s %s: %v", tool, arguments, err)
		}
	}
	r.hear(s.T, tool+" "+arguments, answer)
}

// walkTools makes every call that the reader's listing offers. Each write is read back as a change, and given up.
func (s *markedSite) walkTools(r *reader, arguments map[*mcp.Tool][]string) {
	r.hear(s.T, "tools/list", asJSON(s.App.Catalogue.List(r.Caller)))
	for _, tool := range s.App.Catalogue.Visible(r.Caller) {
		if !tool.ReadOnly && (r.Direct || tool.Transfer) { // which no change would hold
			continue
		}
		for _, given := range arguments[tool] {
			s.call(r, tool.Name, given)
			if last := s.App.Site.LastChange(r.Name); s.App.Site.OpenBranch(last) != nil {
				s.call(r, "change_get", "{}")
				s.call(r, "change_close", "{}")
			}
		}
	}
}

var routeParameter = regexp.MustCompile(`\{(\w+)(\.\.\.)?\}`)

// walkRoutes asks every route outside the catalogue that reads, with each aim in its path and its query.
func (s *markedSite) walkRoutes(r *reader) {
	asked, browser := map[string]bool{}, s.Visitor()
	paths := []string{"/healthz", "/api/openapi.json"}
	for _, route := range s.App.Routes() {
		if route.Method == http.MethodGet && route.Stream == nil {
			paths = append(paths, route.Path)
		}
	}
	for _, pattern := range paths {
		for _, aim := range s.aims {
			path := routeParameter.ReplaceAllStringFunc(pattern, func(parameter string) string {
				text, _ := aim[strings.Trim(parameter, "{.}")].(string)
				return url.PathEscape(cmp.Or(text, "x"))
			})
			query := url.Values{}
			for _, name := range []string{"q", "id", "src", "status", "revision", "change"} {
				if text, has := aim[name].(string); has && (name == "change" || strings.HasPrefix(path, "/admin/")) {
					query.Set(name, text)
				}
			}
			for _, address := range []string{path, path + "?" + query.Encode()} {
				// A route that turns the reader away does so whatever the aim.
				if address = strings.TrimSuffix(address, "?"); !asked[address] && !asked[pattern+" refused"] {
					page := browser.Get(address, r.headers...)
					asked[address], asked[pattern+" refused"] = true, page.Status == http.StatusUnauthorized || page.Status == http.StatusFound
					r.hear(s.T, "GET "+address, fmt.Sprint(page.Header, page.Body))
				}
			}
		}
	}
}

func (s *markedSite) walkEvents(r *reader) {
	live := s.App.Site.Live()
	for c := range live.State.Commits() {
		if c.Hash.String() == s.first {
			told, _ := new(events.Feed).Since(live, c.Hash, r.Caller)
			r.hear(s.T, "events", asJSON(told))
		}
	}
}

func TestNobodyLearnsWhatTheyMayNotRead(t *testing.T) {
	t.Parallel()
	s := plantMarks(t)
	head, arguments := s.Head(), map[*mcp.Tool][]string{}
	for _, tool := range s.App.Catalogue.Tools() {
		arguments[tool] = s.argumentsFor(tool)
	}
	admin, editor := s.person(access.Admin), s.token("editor", access.Editor)
	overHTTP := []*reader{
		admin, s.person(access.Subscriber), s.person(access.Contributor), s.person("support"),
		s.token("subscriber", access.Subscriber, access.AdminScope), s.token("contributor", access.Contributor),
		s.token("helpdesk", "support", access.AdminScope), s.token("narrowed", access.Admin, access.MediaRead),
	}
	readers := append(slices.Clone(overHTTP), editor, s.token("proposer", access.Author))
	for _, scope := range access.AllScopes() {
		if scope != access.AdminScope {
			readers = append(readers, s.token("narrowed", access.Admin, scope))
		}
	}
	for _, r := range append(overHTTP, &reader{name: "a stranger", seen: map[string]bool{}}) {
		s.walkRoutes(r)
	}
	for _, r := range readers {
		s.walkEvents(r)
		s.walkTools(r, arguments)
	}
	for mark, mayRead := range readersOf {
		if mayRead(admin.Caller) && !admin.seen[mark] && !editor.seen[mark] {
			t.Errorf("no question leads to %s, even for those who may read it", mark)
		}
	}
	if s.Head() != head {
		t.Errorf("a reviewed caller has written to main: %s", s.Git("log", "--format=%s", head+".."))
	}
}
