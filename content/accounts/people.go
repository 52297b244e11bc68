package accounts

import (
	"cmp"
	"errors"
	"maps"
	"net/mail"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// Account is a person or an agent.
type Account struct {
	access.Principal `json:",embed"`
	// DisplayName is a person's name as they write it, if that cannot be their Name.
	DisplayName string `json:"displayName,omitzero"`
	Email       string `json:"email,omitzero"`
	// ShowsEmail is the person's choice to have Email in their commits.
	ShowsEmail bool      `json:"showsEmail,omitzero"`
	Disabled   bool      `json:"disabled,omitzero"`
	CreatedAt  time.Time `json:"createdAt,omitzero"`
	// SignedInAt is the latest sign-in; zero for an agent, and for a person who is only invited.
	SignedInAt time.Time `json:"signedInAt,omitzero"`
}

// ShownName is what people call the account's holder.
func (a Account) ShownName() string { return cmp.Or(a.DisplayName, a.Name) }

type accountRecord struct {
	Account  `json:",embed"`
	Password *password `json:"password,omitzero"`
	// Identity is the person's at an OpenID provider, from their first sign-in there.
	Identity Identity `json:"identity,omitzero"`
}

func keyOf(name string) string { return strings.ToLower(name) }

func (s *Store) newAccount(kind access.Kind, name string, role access.Role) (*accountRecord, error) {
	principal, err := access.NewPrincipal(kind, name, role)
	return &accountRecord{Account: Account{Principal: principal, CreatedAt: s.now()}}, err
}

func (a *accountRecord) refusal() error {
	return fault.New(fault.Conflict, "%s is disabled. An admin can enable the account (galley user enable %[1]s).", a.Name)
}

// ListPeople returns the people, by name.
func (s *Store) ListPeople() []Account { return s.list(access.Person) }

// ListAgents returns the agents, by name.
func (s *Store) ListAgents() []Account { return s.list(access.Agent) }

// ListAll returns the people, and then the agents.
func (s *Store) ListAll() []Account { return append(s.ListPeople(), s.ListAgents()...) }

func (s *Store) list(kind access.Kind) []Account {
	all, listed := s.index.Load().accounts, []Account{}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if all[key].Kind == kind {
			listed = append(listed, all[key].Account)
		}
	}
	return listed
}

// person finds a person by name or e-mail address, or returns nil.
func (x *index) person(login string) *accountRecord {
	return x.personWhere(func(a *accountRecord) bool {
		return keyOf(a.Name) == keyOf(login) || keyOf(a.ShownName()) == keyOf(login) || a.Email != "" && keyOf(a.Email) == keyOf(login)
	})
}

func (x *index) personWhere(matches func(*accountRecord) bool) *accountRecord {
	for _, account := range x.accounts {
		if account.Kind == access.Person && matches(account) {
			return account
		}
	}
	return nil
}

// Invitation asks for a new person.
type Invitation struct {
	// Name may be any text. Branches and ids get an ASCII form of it.
	Name string      `json:"name"`
	Role access.Role `json:"role"`
	// Email is another name to sign in with, and what an OpenID provider must vouch for.
	Email string `json:"email,omitzero"`
}

// Invite adds a person, and returns the link by which they first sign in.
func (s *Store) Invite(in Invitation) (link Link, err error) {
	if _, err := s.CustomRoles().Parse(string(in.Role)); err != nil {
		return link, err
	}
	err = s.update(func(tx *bbolt.Tx) error {
		person, err := s.newPerson(in.Name, in.Role)
		if err != nil {
			return err
		}
		person.Email = in.Email
		if err := s.checkEmail(person); err != nil {
			return err
		}
		link, err = s.putLink(tx, person)
		return errors.Join(err, s.save(tx, person, "user.add", map[string]string{"role": string(in.Role)}))
	})
	return link, err
}

func (s *Store) checkEmail(person *accountRecord) error {
	if person.Email == "" {
		return nil
	}
	if address, err := mail.ParseAddress(person.Email); err != nil || address.Address != person.Email {
		return fault.New(fault.Validation, "%.100q is not an e-mail address. Write it as name@example.com.", person.Email)
	}
	if taken := s.index.Load().person(person.Email); taken != nil && taken.ID != person.ID {
		return fault.New(fault.Conflict, "%q is the e-mail address of %s. Give each person their own.", person.Email, taken.ShownName())
	}
	return nil
}

func (s *Store) save(tx *bbolt.Tx, account *accountRecord, action string, details map[string]string) error {
	return errors.Join(principals.put(tx, keyOf(account.Name), account), s.record(tx, audit.Event{Action: action, Target: account.Name, Details: details}))
}
