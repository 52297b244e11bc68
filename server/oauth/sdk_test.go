package oauth_test

import (
	"encoding/pem"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestTypeScriptSDKConnectsThroughChromium(t *testing.T) {
	script, chromium := filepath.Join(sitetest.NodeDir(t), "oauth.mjs"), gittest.Need(t, "chromium")
	for name, reach := range map[string]func(*testing.T, *sitetest.Site, *exec.Cmd) string{
		"directly, with a metadata document": func(_ *testing.T, site *sitetest.Site, _ *exec.Cmd) string {
			return strings.Replace(site.URL, "127.0.0.1", "localhost", 1) + "/mcp"
		},
		"behind a proxy, at EmDash's path": func(t *testing.T, site *sitetest.Site, node *exec.Cmd) string {
			proxy := serveBehindProxy(t, site)
			authority := filepath.Join(t.TempDir(), "proxy.pem")
			must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}), 0o600))
			node.Env = append(os.Environ(), "NODE_EXTRA_CA_CERTS="+authority)
			return proxy.URL + "/_emdash/api/mcp"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const password = "moss on the north side"
			var fetches atomic.Int32
			options := app.Options{ClientDocuments: publish(t, `<img src=x> & "Co"`, "http://127.0.0.1/callback", &fetches)}
			site := sitetest.Serve(sitetest.Init(gittest.New(t), fixtures.Starter()), options)
			link, err := site.App.Accounts.Invite(accounts.Invitation{Name: "ada", Role: access.Admin})
			must(t, err)
			_, err = site.App.Accounts.SignInWithLink(link.Secret, password)
			must(t, err)

			node := exec.CommandContext(t.Context(), "node", script, chromium)
			node.Args, node.Stderr = append(node.Args, reach(t, site, node), "ada", password), t.Output()
			hasDocument := strings.Contains(name, "document")
			if hasDocument {
				node.Args = append(node.Args, documentID)
			}
			out, err := node.Output()
			must(t, err)
			if (fetches.Load() > 0) != hasDocument {
				t.Errorf("the document was fetched %d times", fetches.Load())
			}
			scopes := sitetest.Parse(t, out).Expect("name", "ada", "kind", "person", "direct", false, "change.branch", "galley/ada/1").Text("scopes")
			if !strings.Contains(scopes, "media:read") || strings.Contains(scopes, "media:write") || strings.Contains(scopes, "admin") {
				t.Errorf("granted: %s", scopes)
			}
		})
	}
}

// serveBehindProxy ends TLS at a proxy that rewrites Host and sends no forwarding header.
func serveBehindProxy(t *testing.T, site *sitetest.Site) *httptest.Server {
	var inner *url.URL
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(inner) }})
	handler, err := site.App.Server(app.Address{URL: "https://" + proxy.Listener.Addr().String(), Proxied: true}, "test")
	must(t, err)
	behind := httptest.NewServer(handler)
	t.Cleanup(behind.Close)
	inner = &url.URL{Scheme: "http", Host: behind.Listener.Addr().String()}
	proxy.Config.ErrorLog = log.New(t.Output(), "", 0) // Chromium refuses the certificate once before it accepts it
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	return proxy
}
