package app_test

import (
	"net/http"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

func TestTheServersOwnAddressLeadsToTheConsole(t *testing.T) {
	t.Parallel()
	if page := sitetest.New(t).Visitor().Get("/"); page.Status != http.StatusFound || page.Header.Get("Location") != "/admin" {
		t.Errorf("%d to %q", page.Status, page.Header.Get("Location"))
	}
}
