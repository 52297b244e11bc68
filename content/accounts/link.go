package accounts

import (
	"errors"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/fault"
)

const (
	// LinkPath is the page that takes a link's secret.
	LinkPath     = "/admin/welcome"
	linkLifetime = 72 * time.Hour
)

// Link signs a person in once, and lets them choose a password.
type Link struct {
	Name      string    `json:"name"`
	Secret    string    `json:"secret"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// URL returns the link on the server at origin.
func (l Link) URL(origin string) string { return origin + LinkPath + "?link=" + l.Secret }

// NewLink returns a link for a person. Any earlier one ends.
func (s *Store) NewLink(name string) (link Link, err error) {
	err = s.editPerson(name, func(tx *bbolt.Tx, person *accountRecord) (err error) {
		link, err = s.putLink(tx, person)
		return errors.Join(err, s.record(tx, audit.Event{Action: "user.link", Target: person.Name}))
	})
	return link, err
}

func (s *Store) putLink(tx *bbolt.Tx, person *accountRecord) (Link, error) {
	if err := links.removeWhere(tx, heldBy(person)); err != nil {
		return Link{}, err
	}
	secret, err := s.putPass(tx, links, person, linkLifetime)
	return Link{person.Name, secret, s.now().Add(linkLifetime)}, err
}

// LinkHolder returns whom a link is for, without using it up.
func (s *Store) LinkHolder(secret string) (holder Account, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		person, err := s.linkHolder(tx, secret)
		if err == nil {
			holder = person.Account
		}
		return err
	})
	return holder, err
}

func (s *Store) linkHolder(tx *bbolt.Tx, secret string) (*accountRecord, error) {
	link, err := links.get(tx, digest(secret))
	if err != nil {
		return nil, err
	}
	if link == nil || s.passed(link.ExpiresAt) {
		return nil, fault.New(fault.NotAuthenticated, "This link has been used or has expired. Ask an admin for a new one.")
	}
	return principals.get(tx, link.Principal)
}

// SignInWithLink uses a link up, and returns a session. A newPassword, if
// given, replaces the person's and ends their other sessions.
func (s *Store) SignInWithLink(secret, newPassword string) (session string, err error) {
	if _, err := s.LinkHolder(secret); err != nil { // before the cost of hashing
		return "", err
	}
	var chosen *password
	if newPassword != "" {
		chosen, err = choosePassword(newPassword)
		if err != nil {
			return "", err
		}
	}
	err = s.update(func(tx *bbolt.Tx) error {
		person, err := s.linkHolder(tx, secret)
		if err == nil && chosen != nil {
			err = s.setPassword(tx, person, chosen)
		}
		if err != nil {
			return err
		}
		session, err = s.startSession(tx, person, "link")
		return errors.Join(err, links.remove(tx, digest(secret)))
	})
	return session, err
}
