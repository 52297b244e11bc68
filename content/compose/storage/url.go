package storage

import (
	"cmp"
	"crypto/hmac"
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/odb"
)

const (
	// URLPath starts the path of a signed URL; the bucket and the name follow.
	URLPath  = "/storage/"
	lifetime = time.Hour
)

// URLs signs and honours the URLs from which objects are fetched.
type URLs struct {
	Site *core.Site
	// Origin returns where the site is served, or "".
	Origin func() string
}

// Signed is a URL that needs no token.
type Signed struct {
	URL       string    `json:"url"`
	ExpiresAt core.Time `json:"expiresAt"`
}

// Sign returns a URL for an object, whether or not it exists. It gives the
// object as the caller would see it at the time of fetching.
func (u *URLs) Sign(v *core.View, in Ref) (Signed, error) {
	_, err := in.open(v.Snapshot)
	if err = cmp.Or(err, checkName(in.Name)); err != nil {
		return Signed{}, err
	}
	expires := u.Site.Now().Add(lifetime).Truncate(time.Second)
	query := url.Values{"expires": {strconv.FormatInt(expires.Unix(), 10)}}
	if v.Change != nil {
		query.Set("change", v.Change.ID)
	}
	if v.Change != nil || !v.Caller.Direct {
		query.Set("as", v.Caller.Name)
	}
	signature, err := u.signature(in, query)
	query.Set("signature", signature)
	return Signed{u.Origin() + URLPath + in.Bucket + "/" + mapLevels(in.Name, url.PathEscape) + "?" + query.Encode(), core.TimeOf(expires)}, err
}

// Fetch opens the object that a signed URL names.
func (u *URLs) Fetch(in Ref, query url.Values) (*odb.Blob, error) {
	signature, err := u.signature(in, query)
	if err != nil {
		return nil, err
	}
	expires, _ := strconv.ParseInt(query.Get("expires"), 10, 64) // 0 has passed
	if !hmac.Equal([]byte(signature), []byte(query.Get("signature"))) || u.Site.Now().Unix() >= expires {
		return nil, fault.New(fault.PermissionDenied, "The URL has expired or was changed. Ask get_object for a new one.")
	}
	s := u.Site.Live()
	if name := query.Get("as"); name != "" {
		// A change that has ended leaves the live branch.
		if v, err := u.Site.View(&access.Caller{Principal: access.Principal{Name: name}}, query.Get("change")); err == nil {
			s = v.Snapshot
		}
	}
	s = s.Committed()
	b, err := in.open(s)
	if err != nil {
		return nil, err
	}
	file, err := b.need(in.Name)
	if err != nil {
		return nil, err
	}
	return s.State.Open(s.State.Latest(file))
}

func (u *URLs) signature(in Ref, query url.Values) (string, error) {
	seal, err := u.Site.Seal("storage-urls.key", in.Bucket, in.Name, query.Get("expires"), query.Get("as"), query.Get("change"))
	return base64.RawURLEncoding.EncodeToString(seal), err
}

// PublicURL returns the lasting, unsigned address of an object, or "" if the
// settings give its bucket none.
func PublicURL(settings *config.Config, bucket, name string) string {
	base := settings.Buckets[bucket].PublicURL
	if base == "" || !isName(name) {
		return ""
	}
	// The address is that of the file, which is what a host copies from the folder.
	return strings.TrimSuffix(base, "/") + "/" + mapLevels(mapLevels(name, escapeLevel), url.PathEscape)
}
