package oauth

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
)

const (
	deviceLifetime = 15 * time.Minute
	pollInterval   = 2 * time.Second
	maxDevices     = 1000
	// userCodeLetters spell no word and resemble no digit. Eight of them are 34 bits.
	userCodeLetters = "BCDFGHJKLMNPQRSTVWXZ"
)

// device is a request of the device flow (RFC 8628).
type device struct {
	client    *accounts.Client
	asked     []access.Scope
	userCode  string
	expiresAt time.Time
	polledAt  time.Time

	answered bool
	// consent is nil if the answer was no.
	consent *accounts.Consent
}

type deviceReply struct {
	DeviceCode  string `json:"device_code"`
	UserCode    string `json:"user_code"`
	URI         string `json:"verification_uri"`
	CompleteURI string `json:"verification_uri_complete"`
	ExpiresIn   int    `json:"expires_in"`
	Interval    int    `json:"interval"`
}

func (a *authority) startDevice(r *http.Request) (reply deviceReply, err error) {
	d, err := a.readDevice(r)
	if err != nil {
		return reply, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.devices, func(_ string, old *device) bool { return a.passed(old.expiresAt) })
	if len(a.devices) >= maxDevices {
		return reply, refuse(temporarilyUnavailable, "Too many devices are waiting for approval. Try again in a few minutes.")
	}
	secret, page := rand.Text(), a.base(r)+devicePath
	a.devices[secret] = d
	return deviceReply{secret, d.userCode, page, page + "?code=" + d.userCode, int(deviceLifetime.Seconds()), int(pollInterval.Seconds())}, nil
}

func (a *authority) readDevice(r *http.Request) (*device, error) {
	if err := a.admitStranger(r); err != nil {
		return nil, err
	}
	values, err := parameters(r)
	if err != nil {
		return nil, err
	}
	d := &device{userCode: newUserCode(), expiresAt: a.accounts.Now().Add(deviceLifetime)}
	d.client, err = a.client(r.Context(), values.Get("client_id"))
	if err != nil {
		return nil, err
	}
	d.asked, err = askedScopes(values.Get("scope"), d.client)
	if err != nil {
		return nil, err
	}
	return d, a.checkResources(r, values)
}

func newUserCode() string {
	var letters string
	for len(letters) < 8 {
		letters += onlyCodeLetters(rand.Text())
	}
	return letters[:4] + "-" + letters[4:8]
}

// onlyCodeLetters also lets people type a code in any case, with or without its hyphen.
func onlyCodeLetters(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(userCodeLetters, r) {
			return r
		}
		return -1
	}, strings.ToUpper(text))
}

func (a *authority) pollDevice(values url.Values) (none accounts.GrantTokens, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	secret := values.Get("device_code")
	d := a.devices[secret]
	switch {
	case d == nil || d.client.ID != values.Get("client_id"):
		return none, refuse(invalidGrant, "The device code is unknown or was used. Start again.")
	case a.passed(d.expiresAt):
		return none, refuse(expiredToken, "Nobody approved the code in time. Start again.")
	case !d.answered:
		hasty := !a.passed(d.polledAt.Add(pollInterval / 2)) // half, to allow for the network
		d.polledAt = a.accounts.Now()
		if hasty {
			return none, refuse(slowDown, "Wait five seconds longer between requests.")
		}
		return none, refuse(authorizationPending, "The code has not been approved yet.")
	case d.consent == nil:
		return none, refuse(accessDenied, "The request was turned down.")
	}
	delete(a.devices, secret)
	return a.accounts.CreateGrant(*d.consent)
}
