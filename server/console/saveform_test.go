package console_test

import (
	"cmp"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestAFormOverwritesNobodyUnasked(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	ada, bo := s.SignedIn("first", access.Admin), s.SignedIn("second", access.Admin)
	item := func(label string) M { return M{"items": []M{{"label": label, "type": "custom", "customUrl": "/"}}} }
	for _, c := range []struct {
		page, tool string
		// first and second clash; apart does not.
		first, second, apart M
	}{
		{"settings", "settings_update", M{"title": "One"}, M{"title": "Two"}, M{"tagline": "Apart"}},
		{"document", "update_document", M{"data": M{"count": 71}}, M{"data": M{"count": 72}}, nil},
		{"menu", "menu_set_items", item("One"), item("Two"), nil},
		{"menu", "menu_update", M{"label": "One"}, M{"label": "Two"}, nil},
		{"terms", "taxonomy_update_term", M{"label": "One"}, M{"label": "Two"}, M{"description": "Apart"}},
		{"media", "media_update", M{"alt": "One"}, M{"alt": "Two"}, M{"caption": "Apart"}},
	} {
		form := regexp.MustCompile(`data-tool="` + c.tool + `"(?: data-args="([^"]*)")? data-seen="([^"]*)"`).FindStringSubmatch(ada.Get(s.Pages[c.page]).Body)
		if form == nil {
			t.Fatalf("%s has no guarded form for %s", c.page, c.tool)
		}
		target, seen := cmp.Or(html.UnescapeString(form[1]), "{}"), html.UnescapeString(form[2])
		expect := func(who *sitetest.Browser, changes M, status int, commits bool) sitetest.Page {
			t.Helper()
			head := s.Head()
			page := post(t, who, "console_save_form", M{"tool": c.tool, "target": jsontext.Value(target), "seen": jsontext.Value(seen), "changes": changes})
			if page.Status != status || commits == (s.Head() == head) {
				t.Fatalf("%s %v: got %d %s", c.tool, changes, page.Status, page.Body)
			}
			return page
		}
		if expect(ada, c.first, http.StatusOK, true); c.apart != nil {
			expect(bo, c.apart, http.StatusOK, true)
		}
		clash := expect(bo, c.second, http.StatusConflict, false)
		if page := expect(s.SignedIn("sub-"+c.tool, access.Subscriber), c.second, http.StatusForbidden, false); strings.Contains(page.Body, "seen") {
			t.Errorf("a refusal shows the values: %s", page.Body)
		}
		seen = sitetest.Parse(t, []byte(clash.Body)).String("error.details.seen")
		expect(bo, c.second, http.StatusOK, true)
	}
}
