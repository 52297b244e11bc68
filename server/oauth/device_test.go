package oauth_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/oauth"
	"github.com/galley-cms/galley/server/sitetest"
)

const deviceGrant = "urn:ietf:params:oauth:grant-type:device_code"

func TestDeviceFlowWithGoOAuth2(t *testing.T) {
	t.Parallel()
	c := newClient(t, access.Author).registered(sitetest.M{"grant_types": []string{deviceGrant}})
	config := oauth2.Config{ClientID: c.id, Scopes: []string{"content:read", "admin"}, Endpoint: oauth2.Endpoint{DeviceAuthURL: c.URL + oauth.DeviceCodePath, TokenURL: c.URL + oauth.TokenPath}}
	device, err := config.DeviceAuth(t.Context())
	must(t, err)
	asTyped := strings.TrimPrefix(device.VerificationURI, c.URL) + "?code=" + strings.ToLower(strings.ReplaceAll(device.UserCode, "-", "+"))
	if page := c.person.Get(asTyped); !strings.Contains(page.Body, device.UserCode) {
		t.Fatalf("the page does not show the code: %s", page.Body)
	}
	c.person.Post(asTyped, ticking("content:read admin"))
	token, err := config.DeviceAccessToken(t.Context(), device)
	must(t, err)
	token.AccessToken = ""
	token, err = config.TokenSource(t.Context(), token).Token()
	must(t, err)
	c.Connect(token.AccessToken).Call("whoami", nil).Expect("name", "ada", "direct", false, "scopes", []string{"content:read"})
}

func TestDeviceIsToldHowItsRequestStands(t *testing.T) {
	c := newClient(t, access.Editor)
	start := func() (page string, poll func(...string) sitetest.JSON) {
		device := c.post(oauth.DeviceCodePath, url.Values{})
		return strings.TrimPrefix(device.String("verification_uri_complete"), c.URL), func(changes ...string) sitetest.JSON {
			return c.post(oauth.TokenPath, url.Values{"grant_type": {deviceGrant}, "device_code": {device.String("device_code")}}, changes...)
		}
	}
	page, poll := start()
	poll().Expect("error", "authorization_pending")
	c.Skip(-time.Minute) // however slow the machine, the next request is early
	poll().Expect("error", "slow_down")
	c.person.Post(page, ticking("content:read"))
	poll("client_id", oauth.CommandLineClient).Expect("error", "invalid_grant")
	c.expectWorks(true, poll())
	poll().Expect("error", "invalid_grant")

	page, poll = start()
	c.person.Post(page, url.Values{"action": {"deny"}})
	c.person.Post(page, ticking("content:read"))
	poll().Expect("error", "access_denied")

	page, poll = start()
	c.Skip(15 * time.Minute)
	c.person.Post(page, ticking("content:read"))
	poll().Expect("error", "expired_token")

	page, _ = start()
	for range 10 {
		c.person.Get("/admin/device?code=BBBB-BBBB")
	}
	if got := c.person.Get(page).Status; got != http.StatusTooManyRequests {
		t.Errorf("after ten wrong codes: %d", got)
	}
}
