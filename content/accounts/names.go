package accounts

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

const maxDisplayName = 100

// newPerson makes an account for any name that nobody has. Where the name cannot
// be part of a branch, it is the DisplayName, and Name is made from it.
func (s *Store) newPerson(written string, role access.Role) (*accountRecord, error) {
	x, shown := s.index.Load(), norm.NFC.String(strings.Join(strings.Fields(written), " "))
	isText := utf8.ValidString(shown) && !strings.ContainsFunc(shown, unicode.IsControl)
	if shown == "" || !isText || utf8.RuneCountInString(shown) > maxDisplayName {
		return nil, fault.New(fault.Validation, "%.120q cannot be a name. Use 1 to %d characters of plain text.", written, maxDisplayName)
	}
	if taken := cmp.Or(x.accounts[keyOf(shown)], x.person(shown)); taken != nil {
		return nil, fault.New(fault.Conflict, "The %s %s has the name %q. Choose another.", taken.Kind, taken.ShownName(), written)
	}
	name := access.NameFrom(shown)
	if name == "" || x.accounts[keyOf(name)] != nil {
		// The ending derives from the name, so that the same person owns the same entries in a clone.
		const stem, ending = 50, 8
		hash := access.DeriveID("name", keyOf(shown))
		name = strings.TrimSuffix(cmp.Or(name[:min(len(name), stem)], "person"), "-") + "-" + strings.ToLower(hash[len(hash)-ending:])
	}
	if taken := x.accounts[keyOf(name)]; taken != nil {
		return nil, fault.New(fault.Conflict, "%q is too like the name of %s. Choose another.", written, taken.ShownName())
	}
	person, err := s.newAccount(access.Person, name, role)
	if name != shown {
		person.DisplayName = shown
	}
	return person, err
}

// keyFor returns the key of the account that has a name, in either of its forms.
func (x *index) keyFor(name string) string {
	key := keyOf(name)
	if x.accounts[key] != nil {
		return key
	}
	if person := x.personWhere(func(a *accountRecord) bool { return keyOf(a.ShownName()) == key }); person != nil {
		return keyOf(person.Name)
	}
	return key
}
