package console

import (
	"maps"
	"slices"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/console/form"
)

// RoleChoice picks a built-in role or one of the site's own.
func (v *request) RoleChoice(current access.Roles) *form.Control {
	roles, chosen := append(access.BuiltInRoles(), slices.Sorted(maps.Keys(v.View.Main.Config.Roles))...), access.Author
	if len(current) > 0 {
		chosen = current[0]
	}
	return form.New(form.Choice, "role", "Role", string(chosen)).Among(form.Options(roles...)).Must()
}

// TokenRole starts at the lowest role that can edit what others wrote. Its writes are still reviewed.
func (v *request) TokenRole() *form.Control {
	return v.RoleChoice(access.Roles{access.Editor}).Hinted("An editor can change any entry, and an author only its own.")
}

// ScopeChoices narrows a new token.
func (v *request) ScopeChoices() *form.Control {
	return form.New(form.Choices, "scopes", "Scopes", nil).Among(form.Options(access.AllScopes()...)).Hinted("With none ticked, it gets those that its role can use, short of admin and transfer.")
}

// EmailInput edits an address, which may be emptied.
func (v *request) EmailInput(address string) *form.Control {
	return form.New(form.Line, "email", "E-mail address", orNil(address)).Hinted("Optional. It lets them sign in with OpenID Connect, and never enters Git.").Clearable()
}

func showPeople(v *request) error {
	if err := v.Person.RequireRole(access.Admin, "manage people"); err != nil {
		return err
	}
	return v.render("people", "People", struct {
		*request
		People []accounts.Account
	}{v, v.Sessions.Accounts.ListPeople()})
}

// agent is whoever has tokens: an agent, or a person for whom one was made.
type agent struct {
	accounts.Account
	Tokens []accounts.Token
}

func showAgents(v *request) error {
	var agents []agent
	if store := v.Sessions.Accounts; v.Person.Has(access.Admin) {
		tokens := store.ListTokens()
		for _, account := range append(store.ListAgents(), store.ListPeople()...) {
			own := slices.DeleteFunc(slices.Clone(tokens), func(t accounts.Token) bool { return t.Name != account.Name })
			if account.Kind == access.Agent || len(own) > 0 {
				agents = append(agents, agent{account, own})
			}
		}
	}
	return v.render("agents", "Agents and apps", struct {
		*request
		Agents []agent
		Grants []accounts.Grant
	}{v, agents, v.grantsOf(v.Person)})
}

func showConnect(v *request) error {
	return v.render("connect", "Connect an agent", struct {
		*request
		URL string
	}{v, v.Sessions.URL() + "/mcp"})
}
