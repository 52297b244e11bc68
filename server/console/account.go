package console

import (
	"context"
	"slices"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/session"
)

const accountPath = "/account"

func showAccount(v *request) error {
	people := v.Sessions.Accounts.ListPeople()
	own := people[slices.IndexFunc(people, func(a accounts.Account) bool { return a.ID == v.Person.ID })] // accounts are never removed
	return v.render("account", "Your account", struct {
		accounts.Account
		Password string
	}{own, session.PasswordPath})
}

type showEmailInput struct {
	Show bool `json:"show"`
}

// showEmail takes no name: the choice is nobody's but the person's own.
func (c *console) showEmail(_ context.Context, person *access.Caller, in showEmailInput) (none, error) {
	return none{}, c.Sessions.Accounts.As(person).ShowEmail(person.Name, in.Show)
}
