package oauth_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/oauth/clientdoc"
	"github.com/galley-cms/galley/server/oauth/clientdoc/doctest"
	"github.com/galley-cms/galley/server/sitetest"
)

const documentID = doctest.Origin + "/client.json"

// publish serves a client's document, and counts its fetches.
func publish(t *testing.T, name, redirect string, fetches *atomic.Int32) clientdoc.Network {
	return doctest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fetches.Add(1)
		w.Header().Set("Cache-Control", "no-store")
		_ = json.MarshalWrite(w, sitetest.M{"client_id": documentID, "client_name": name, "redirect_uris": []string{redirect}, "scope": "other"})
	})
}

func TestAClientWithADocumentNeedsNoRegistration(t *testing.T) {
	t.Parallel()
	var fetches atomic.Int32
	site := sitetest.Serve(sitetest.Init(gittest.New(t), nil), app.Options{ClientDocuments: publish(t, "App", callback, &fetches)})
	c := client{Site: site, person: site.SignedIn("ada", access.Editor), id: documentID}

	c.Visitor().Do(http.MethodGet, c.authorizePath(), nil)
	c.redeem("guessed").Expect("error", "invalid_grant")
	if fetches.Load() != 0 {
		t.Error("a stranger made the server fetch the document")
	}
	for want, path := range map[string]string{
		"<strong>example.com</strong>": c.authorizePath(),
		"did not register":             c.authorizePath("redirect_uri", callback+"/other"),
		"own address":                  c.authorizePath("client_id", documentID+"?other"),
	} {
		if page := c.person.Do(http.MethodGet, path, nil); !strings.Contains(page.Body, want) {
			t.Errorf("no %q in %s", want, page.Body)
		}
	}
	c.redeem(c.code(), "client_id", documentID+"?other").Expect("error", "invalid_grant")
	code := c.code()
	before := fetches.Load()
	c.expectWorks(true, c.refresh(c.redeem(code)))
	if fetches.Load() != before {
		t.Error("tokens depend on the document's server being up")
	}
}
