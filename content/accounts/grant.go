package accounts

import (
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/oklog/ulid/v2"
	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// Grant is a connected app: a person's leave for an OAuth client to act as them.
type Grant struct {
	ID       string `json:"id"`
	Person   string `json:"person"`
	ClientID string `json:"clientId"`
	// ClientName is what the client calls itself: any text.
	ClientName string         `json:"clientName"`
	Scopes     []access.Scope `json:"scopes"`
	Direct     bool           `json:"direct"`
	CreatedAt  time.Time      `json:"createdAt"`
	// RefreshedAt is when it last got tokens, which a client in use does every hour.
	RefreshedAt time.Time `json:"refreshedAt"`
}

type grantRecord struct {
	Grant    `json:",embed"`
	Audience string `json:"audience"`
	// Family is the hash of the part that all its refresh tokens share, and
	// Refresh that of the newest. So any older one is known without being kept.
	Family  hash          `json:"family"`
	Refresh hash          `json:"refresh"`
	Access  []accessToken `json:"access"`
}

// Consent is what a person has agreed to.
type Consent struct {
	Person string
	Client Client
	Scopes []access.Scope
	Direct bool
}

// CreateGrant connects an app, and returns its first tokens.
func (s *Store) CreateGrant(consent Consent) (issued GrantTokens, err error) {
	family := refreshPrefix + rand.Text()
	err = s.editPerson(consent.Person, func(tx *bbolt.Tx, person *accountRecord) (err error) {
		grant := &grantRecord{Audience: s.PublicURL(), Family: hashOf(family), Grant: Grant{
			ID: ulid.Make().String(), Person: person.Name, ClientID: consent.Client.ID, ClientName: consent.Client.Name,
			Scopes: consent.Scopes, Direct: consent.Direct, CreatedAt: s.now(),
		}}
		issued, err = s.rotate(tx, grant, family, grant.Scopes)
		if err != nil {
			return err
		}
		consent.Client.Approved = true
		return errors.Join(
			clients.put(tx, consent.Client.ID, &consent.Client),
			grants.removeWhere(tx, s.lapsed),
			grants.makeRoom(tx, maxPerPerson, func(g *grantRecord) (time.Time, bool) {
				return g.RefreshedAt, g.Person == grant.Person && g.ID != grant.ID
			}),
			s.as(person.Name).record(tx, audit.Event{Action: "app.connect", Target: grant.ClientName, Details: terms(grant.Scopes, grant.Direct)}))
	})
	return issued, err
}

func (s *Store) lapsed(grant *grantRecord) bool {
	return s.passed(grant.RefreshedAt.Add(refreshLifetime))
}

// ListGrants returns everyone's connected apps, oldest first.
func (s *Store) ListGrants() []Grant {
	all, listed := s.index.Load().grants, []Grant{}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if !s.lapsed(all[id]) {
			listed = append(listed, all[id].Grant)
		}
	}
	return listed
}

// RevokeGrant disconnects an app, from its next request on.
func (s *Store) RevokeGrant(id string) error {
	return s.update(func(tx *bbolt.Tx) error {
		grant := s.index.Load().grants[id]
		if grant == nil {
			return fault.New(fault.NotFound, "No connected app has that id. It may have been disconnected already.")
		}
		return s.removeGrant(tx, grant, "revoked")
	})
}

// AbandonGrant is RevokeGrant on the server's own account, for the reason
// given. The grant may be gone already.
func (s *Store) AbandonGrant(id, reason string) error {
	return s.update(func(tx *bbolt.Tx) error {
		if grant := s.index.Load().grants[id]; grant != nil {
			return s.as(grant.Person).removeGrant(tx, grant, reason)
		}
		return nil
	})
}

func (s *Store) removeGrant(tx *bbolt.Tx, grant *grantRecord, reason string) error {
	details := map[string]string{"person": grant.Person, "reason": reason}
	return errors.Join(grants.remove(tx, grant.ID), s.record(tx, audit.Event{Action: "app.disconnect", Target: grant.ClientName, Details: details}))
}
