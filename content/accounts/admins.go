package accounts

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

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
