package accounts

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// SessionLifetime is how long a browser stays signed in.
const SessionLifetime = 30 * 24 * time.Hour

// maxPerPerson bounds a person's sessions, and their grants. One more displaces the stalest.
const maxPerPerson = 50

// pass is a session or a sign-in link.
type pass struct {
	Principal string    `json:"principal"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func heldBy(account *accountRecord) func(*pass) bool {
	return func(p *pass) bool { return p.Principal == keyOf(account.Name) }
}

// putPass also clears the table of those that have expired.
func (s *Store) putPass(tx *bbolt.Tx, in table[pass], person *accountRecord, lifetime time.Duration) (secret string, err error) {
	secret = rand.Text()
	return secret, errors.Join(
		in.removeWhere(tx, func(p *pass) bool { return s.passed(p.ExpiresAt) }),
		in.makeRoom(tx, maxPerPerson, func(p *pass) (time.Time, bool) { return p.ExpiresAt, heldBy(person)(p) }),
		in.put(tx, digest(secret), &pass{keyOf(person.Name), s.now().Add(lifetime)}))
}

// startSession saves a person who has proved who they are, by the means named.
func (s *Store) startSession(tx *bbolt.Tx, person *accountRecord, means string) (session string, err error) {
	person.SignedInAt = s.now()
	session, err = s.putPass(tx, sessions, person, SessionLifetime)
	return session, errors.Join(err, s.as(person.Name).save(tx, person, "session.start", map[string]string{"with": means}))
}

// Session returns the person whose session that is, or nil. They write
// directly, with all the scopes that their role can use, and have no TokenID.
func (s *Store) Session(session string) *access.Caller {
	x := s.index.Load()
	found := x.sessions[digest(session)]
	if found == nil || s.passed(found.ExpiresAt) {
		return nil
	}
	return s.inPerson(x.accounts[found.Principal])
}

// EndSession signs a browser out, if it is signed in.
func (s *Store) EndSession(session string) error {
	person := s.Session(session)
	if person == nil {
		return nil
	}
	return s.update(func(tx *bbolt.Tx) error {
		return errors.Join(sessions.remove(tx, digest(session)), s.As(person).record(tx, audit.Event{Action: "session.end", Target: person.Name}))
	})
}

// Identity is who someone is at an OpenID provider.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
}

// SignInWithIdentity returns a session for someone whom a provider vouches
// for. The first time, verifiedEmail must be that of a person who was invited;
// from then on only the identity counts, since addresses change hands.
func (s *Store) SignInWithIdentity(id Identity, verifiedEmail string) (session string, err error) {
	err = s.update(func(tx *bbolt.Tx) (err error) {
		x := s.index.Load()
		known := x.personWhere(func(a *accountRecord) bool { return a.Identity == id })
		if known == nil && verifiedEmail != "" {
			known = x.personWhere(func(a *accountRecord) bool {
				return a.Identity.Issuer != id.Issuer && strings.EqualFold(a.Email, verifiedEmail) && len(a.Email) == len(verifiedEmail) // no look-alikes, such as the Kelvin sign
			})
		}
		if known == nil || known.Disabled || id.Subject == "" {
			return fault.New(fault.NotAuthenticated, "You have no account here. Ask an admin to add you, with an e-mail address that your provider has verified.")
		}
		person := *known
		person.Identity = id
		session, err = s.startSession(tx, &person, id.Issuer)
		return err
	})
	return session, err
}
