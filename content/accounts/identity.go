package accounts

import (
	"strings"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/base/fault"
)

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
