package clientdoc_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/server/oauth/clientdoc"
	"github.com/galley-cms/galley/server/oauth/clientdoc/doctest"
)

const id = doctest.Origin + "/client.json"

func document(more string) string {
	return `{"client_id":"` + id + `","client_name":"App"` + more + `}`
}

func serving(t *testing.T, body string) clientdoc.Network {
	return doctest.Serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

func expectFailure(t *testing.T, network clientdoc.Network, id, want string) {
	t.Helper()
	_, err := clientdoc.NewReader(network, time.Now).Read(t.Context(), id)
	if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got %v, want %q", id, err, want)
	}
}

func TestDocuments(t *testing.T) {
	const signs = `,"token_endpoint_auth_method":"private_key_jwt"`
	for body, want := range map[string]string{
		document(`,"logo_uri":"x"`):                                           "",
		"\ufeff" + document("") + "\r\n":                                      "",
		document(signs + `,"token_endpoint_auth_methods_supported":["none"]`): "",
		document(signs):                         "a secret or a key",
		document(`,"client_secret":"s"`):        "a secret or a key",
		document(`,"client_id":"` + id + `"`):   "not a JSON object",
		"<html>":                                "not a JSON object",
		`{"client_id":"` + id + `/"}`:           "own address",
		document("") + strings.Repeat(" ", 2e4): "larger than 16 KiB",
	} {
		expectFailure(t, serving(t, body), id, want)
	}
}

func TestIDsThatAreNeverFetched(t *testing.T) {
	network := doctest.Serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("fetched %s", r.URL) })
	for _, bad := range []string{
		"http://example.com/a", "https://example.com", "https://example.com/", "https://u:p@example.com/a", id + "#", "https:///a",
		"https://example.com/a/../b", "https://example.com/%2e/b", id + strings.Repeat("a", 500),
	} {
		expectFailure(t, network, bad, "must be an https address")
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	expectFailure(t, doctest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/moved" {
			http.Redirect(w, r, "/moved", http.StatusFound)
		}
		_, _ = io.WriteString(w, document(""))
	}), id, "answers 302")
}

func TestAServerThatStallsIsGivenUp(t *testing.T) {
	t.Parallel()
	expectFailure(t, doctest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-t.Context().Done()
	}), id, "within 5s")
}

func TestLoopbackIsNotDialled(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the server was dialled") }
	server.StartTLS()
	defer server.Close()
	expectFailure(t, clientdoc.Network{}, server.URL+"/client.json", "public address")

	behindAName := serving(t, document(""))
	behindAName.LookUp = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	expectFailure(t, behindAName, id, "public address")
}

func TestDocumentsAreKeptAsTheirServerSays(t *testing.T) {
	for control, life := range map[string]time.Duration{
		"": 5 * time.Minute, "public, max-age=600": 10 * time.Minute, "max-age=999999": time.Hour, "max-age=600, no-store": 0,
	} {
		var fetches atomic.Int32
		now := time.Now()
		reader := clientdoc.NewReader(doctest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", control)
			_, _ = io.WriteString(w, document(fmt.Sprintf(`,"scope":"%d"`, fetches.Add(1))))
		}), func() time.Time { return now })
		var got string
		for _, wait := range []time.Duration{0, max(life-time.Second, 0), time.Second} {
			now = now.Add(wait)
			read, _ := reader.Read(t.Context(), id)
			got += read.Scope
		}
		if want := map[bool]string{true: "112", false: "123"}[life > 0]; got != want {
			t.Errorf("%q: read the versions %s, want %s", control, got, want)
		}
	}
}
