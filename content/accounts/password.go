package accounts

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"unicode/utf8"

	"go.etcd.io/bbolt"
	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/fault"
)

// The length of a password, in characters.
const MinPasswordLength, MaxPasswordLength = 12, 256

// password is an Argon2id hash, with the costs that it was made at.
type password struct {
	Salt      string `json:"salt"`
	Passes    uint32 `json:"passes"`
	MemoryKiB uint32 `json:"memoryKiB"`
	Key       []byte `json:"key"`
}

// blankPassword has the costs that OWASP recommends, and matches nothing.
func blankPassword() *password { return &password{Salt: rand.Text(), Passes: 2, MemoryKiB: 19 << 10} }

// hashing bounds the memory that a crowd of sign-ins can take.
var hashing = make(chan struct{}, 2)

// derive normalises the text, since keyboards differ in how they compose accents.
func (p *password) derive(text string) []byte {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	return argon2.IDKey([]byte(norm.NFKC.String(text)), []byte(p.Salt), p.Passes, p.MemoryKiB, 1, 32)
}

// matches takes as long on a nil password, so that timing does not tell who has one.
func (p *password) matches(text string) bool {
	p = cmp.Or(p, blankPassword())
	return subtle.ConstantTimeCompare(p.derive(text), p.Key) == 1
}

func choosePassword(text string) (*password, error) {
	if length := utf8.RuneCountInString(text); length < MinPasswordLength || length > MaxPasswordLength {
		return nil, fault.New(fault.Validation, "Choose a password of %d to %d characters. A few unrelated words make a good one.", MinPasswordLength, MaxPasswordLength)
	}
	chosen := blankPassword()
	chosen.Key = chosen.derive(text)
	return chosen, nil
}

// setPassword ends the sessions that the old password may have opened.
func (s *Store) setPassword(tx *bbolt.Tx, person *accountRecord, chosen *password) error {
	person.Password = chosen
	return errors.Join(sessions.removeWhere(tx, heldBy(person)), s.as(person.Name).save(tx, person, "user.password", nil))
}

// HasPassword reports whether a person has chosen one.
func (s *Store) HasPassword(name string) bool {
	person := s.index.Load().person(name)
	return person != nil && person.Password != nil
}

func wrongPassword() error {
	return fault.New(fault.NotAuthenticated, "The name or the password is wrong. An admin can give you a new sign-in link.")
}

// SignInWithPassword returns a session for the person with that name or e-mail
// address. Its refusal does not tell whether there is one.
func (s *Store) SignInWithPassword(login, text string) (session string, err error) {
	known := cmp.Or(s.index.Load().person(login), &accountRecord{})
	if !known.Password.matches(text) || known.Disabled {
		if known.Name != "" { // what was typed for an unknown name may be a password
			err = s.Audit.Append(audit.Event{Actor: known.Name, Action: "session.start", Target: known.Name, Failure: "wrong password, or disabled"})
		}
		return "", cmp.Or(err, wrongPassword())
	}
	err = s.editPerson(known.Name, func(tx *bbolt.Tx, person *accountRecord) (err error) {
		if person.Password.Salt != known.Password.Salt { // it was changed meanwhile
			return wrongPassword()
		}
		session, err = s.startSession(tx, person, "password")
		return err
	})
	return session, err
}

// ChangePassword asks for the current password, if there is one. It ends all
// the person's sessions and returns a new one.
func (s *Store) ChangePassword(name, current, next string) (session string, err error) {
	if known := s.index.Load().person(name); known != nil && known.Password != nil && !known.Password.matches(current) {
		return "", fault.New(fault.NotAuthenticated, "The current password is wrong. If you have forgotten it, ask an admin for a sign-in link.")
	}
	chosen, err := choosePassword(next)
	if err != nil {
		return "", err
	}
	err = s.editPerson(name, func(tx *bbolt.Tx, person *accountRecord) (err error) {
		if err = s.setPassword(tx, person, chosen); err == nil {
			session, err = s.putPass(tx, sessions, person, SessionLifetime)
		}
		return err
	})
	return session, err
}
