package accounts

import (
	"errors"
	"strconv"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// SetRole replaces the role of a person or an agent, from their next request on.
// Their tokens keep the scopes that they have.
func (s *Store) SetRole(name string, role access.Role) error { return s.setRole(name, role, false) }

// SetRoleAndScopes is SetRole that also gives the new role's scopes to each token that has just those of the old.
func (s *Store) SetRoleAndScopes(name string, role access.Role) error {
	return s.setRole(name, role, true)
}

func (s *Store) setRole(name string, role access.Role, withScopes bool) error {
	if _, err := s.CustomRoles().Parse(string(role)); err != nil {
		return err
	}
	return s.edit(name, func(tx *bbolt.Tx, account *accountRecord) error {
		details := map[string]string{"from": account.Roles.String(), "to": string(role)}
		if withScopes {
			if err := s.moveScopes(tx, account, role); err != nil {
				return err
			}
		}
		account.Roles = access.Roles{role}
		return s.save(tx, account, "user.role", details)
	})
}

// SetEmail replaces a person's address, and forgets who they are at an OpenID
// provider, and any choice to show the old one.
func (s *Store) SetEmail(name, email string) error {
	return s.editPerson(name, func(tx *bbolt.Tx, person *accountRecord) error {
		person.Email, person.ShowsEmail, person.Identity = email, false, Identity{}
		if err := s.checkEmail(person); err != nil {
			return err
		}
		return s.save(tx, person, "user.email", nil)
	})
}

// ShowEmail says whether a person's commits carry their address. Only they may choose that.
func (s *Store) ShowEmail(name string, show bool) error {
	return s.editPerson(name, func(tx *bbolt.Tx, person *accountRecord) error {
		person.ShowsEmail = show
		if show && person.Email == "" {
			return fault.New(fault.Validation, "%s has no e-mail address. An admin can add one (galley user email).", person.Name)
		}
		return s.save(tx, person, "user.show_email", map[string]string{"shown": strconv.FormatBool(show)})
	})
}

// Disable shuts a person or an agent out, from their next request on. Their
// sessions and links end; their tokens and grants wait for Enable.
func (s *Store) Disable(name string) error {
	var id string
	err := s.edit(name, func(tx *bbolt.Tx, account *accountRecord) error {
		id, account.Disabled = account.ID, true
		return errors.Join(sessions.removeWhere(tx, heldBy(account)), links.removeWhere(tx, heldBy(account)), s.save(tx, account, "user.disable", nil))
	})
	if err != nil || s.Disabled == nil {
		return err
	}
	return s.Disabled(id)
}

// Enable undoes Disable.
func (s *Store) Enable(name string) error {
	return s.edit(name, func(tx *bbolt.Tx, account *accountRecord) error {
		account.Disabled = false
		return s.save(tx, account, "user.enable", nil)
	})
}

// edit gives change a copy of an account, to save or not.
func (s *Store) edit(name string, change func(*bbolt.Tx, *accountRecord) error) error {
	return s.update(func(tx *bbolt.Tx) error {
		account, err := principals.get(tx, s.index.Load().keyFor(name))
		if err != nil {
			return err
		}
		if account == nil {
			return fault.New(fault.NotFound, "No person or agent is called %.100q. See the names with galley user list.", name)
		}
		return change(tx, account)
	})
}

// editPerson is edit for a person who may sign in.
func (s *Store) editPerson(name string, change func(*bbolt.Tx, *accountRecord) error) error {
	return s.edit(name, func(tx *bbolt.Tx, account *accountRecord) error {
		switch {
		case account.Kind != access.Person:
			return fault.New(fault.Validation, "%s is an agent, and agents do not sign in. Give it a token (galley token create).", account.Name)
		case account.Disabled:
			return account.refusal()
		}
		return change(tx, account)
	})
}

// keepAdmin refuses a change of the accounts after which nobody could manage them from a browser.
func (s *Store) keepAdmin(before, after *index) error {
	isAdmin := func(a *accountRecord) bool { return !a.Disabled && s.caller(a, nil, true, "").Has(access.Admin) }
	if before == nil || after.personWhere(isAdmin) != nil {
		return nil
	}
	if last := before.personWhere(isAdmin); last != nil {
		return fault.New(fault.Conflict, "%s is the only admin. Make another person an admin first (galley user add NAME --role admin).", last.Name)
	}
	return nil
}
