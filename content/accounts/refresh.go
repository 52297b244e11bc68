package accounts

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

const (
	accessPrefix, refreshPrefix = "galley_oat_", "galley_ort_"

	// AccessLifetime is how long an OAuth access token lasts.
	AccessLifetime = time.Hour
	// refreshLifetime is how long a grant lasts unused.
	refreshLifetime = 90 * 24 * time.Hour
)

func isAccessToken(secret string) bool { return strings.HasPrefix(secret, accessPrefix) }

type accessToken struct {
	Hash      hash           `json:"hash"`
	Scopes    []access.Scope `json:"scopes"`
	ExpiresAt time.Time      `json:"expiresAt"`
}

// GrantTokens are the newest secrets of a grant.
type GrantTokens struct {
	GrantID, Access, Refresh string
	// Scopes are those of the access token.
	Scopes []access.Scope
}

// rotate saves a grant with new tokens, whose scopes it cuts to the person's
// role. The access token before stays good, for the requests under way.
func (s *Store) rotate(tx *bbolt.Tx, grant *grantRecord, family string, scopes []access.Scope) (GrantTokens, error) {
	person := s.index.Load().accounts[keyOf(grant.Person)]
	if person.Disabled {
		return GrantTokens{}, person.refusal()
	}
	issued := GrantTokens{grant.ID, accessPrefix + rand.Text(), family + "." + rand.Text(), Within(scopes, s.inPerson(person).Scopes)}
	if len(issued.Scopes) == 0 {
		return GrantTokens{}, fault.New(fault.InsufficientScope, "The role of %s can use none of these scopes. Connect again.", person.Name)
	}
	grant.RefreshedAt, grant.Refresh = s.now(), hashOf(issued.Refresh)
	grant.Access = slices.Concat(grant.Access[max(len(grant.Access)-1, 0):], []accessToken{{hashOf(issued.Access), issued.Scopes, s.now().Add(AccessLifetime)}})
	return issued, grants.put(tx, grant.ID, grant)
}

// family returns the grant that a refresh token is or was of, or nil.
func (x *index) family(refreshToken string) (grant *grantRecord, family string) {
	family, _, _ = strings.Cut(refreshToken, ".")
	wanted := hashOf(family)
	for _, grant := range x.grants {
		if grant.Family == wanted {
			return grant, family
		}
	}
	return nil, ""
}

// Refresh trades a refresh token for new tokens, with the grant's scopes or the
// fewer that are given. One that was traded before has been copied, and there
// is no telling by whom, so it ends the grant.
func (s *Store) Refresh(refreshToken, clientID string, scopes []access.Scope) (issued GrantTokens, err error) {
	var refusal error
	err = s.update(func(tx *bbolt.Tx) (err error) {
		stored, family := s.index.Load().family(refreshToken)
		switch {
		case stored == nil || s.lapsed(stored) || stored.ClientID != clientID || stored.Audience != s.PublicURL():
			return fault.New(fault.InvalidToken, "The refresh token is unknown, expired or revoked. Connect again.")
		case stored.Refresh != hashOf(refreshToken):
			refusal = fault.New(fault.InvalidToken, "The refresh token was used before, so the app has been disconnected. Connect again.")
			return s.as(stored.Person).removeGrant(tx, stored, "a refresh token was used twice")
		case len(scopes) == 0:
			scopes = stored.Scopes
		}
		grant := *stored
		issued, err = s.rotate(tx, &grant, family, Within(scopes, grant.Scopes))
		return err
	})
	return issued, cmp.Or(err, refusal)
}

// Surrender ends the grant that an access or refresh token belongs to, if any.
func (s *Store) Surrender(token string) error {
	x := s.index.Load()
	grant, _ := x.family(token)
	grant = cmp.Or(grant, x.bearers[hashOf(token)].grant)
	if grant == nil {
		return nil
	}
	return s.AbandonGrant(grant.ID, "the app signed out")
}
