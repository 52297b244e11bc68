package console

import (
	"context"
	"slices"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

const inviteTool = "console_invite"

// secret is shown once, and kept nowhere.
type secret struct {
	Secret string `json:"secret,omitzero"`
}

type named struct {
	Name string `json:"name"`
}

type identified struct {
	ID string `json:"id"`
}

type accountInput struct {
	Name  string      `json:"name"`
	Role  access.Role `json:"role,omitzero"`
	Email *string     `json:"email,omitzero"`
}

type tokenInput struct {
	Name   string         `json:"name"`
	Role   access.Role    `json:"role"`
	Scopes []access.Scope `json:"scopes,omitzero"`
	Paths  string         `json:"paths,omitzero"`
	Direct bool           `json:"direct,omitzero"`
	Days   int            `json:"days,omitzero" min:"1" max:"3650"`
}

// accountTool declares a tool that changes the accounts, audited under its caller's name.
func accountTool[In any](c *console, name string, do func(*accounts.Store, In) (string, error)) *mcp.Tool {
	return mcp.Declare(mcp.Spec{Name: name, Role: access.Admin}, func(_ context.Context, person *access.Caller, in In) (secret, error) {
		text, err := do(c.Sessions.Accounts.As(person), in)
		return secret{text}, err
	})
}

func (c *console) accountTools() []*mcp.Tool {
	linkURL := func(link accounts.Link, err error) (string, error) { return link.URL(c.Sessions.URL()), err }
	return []*mcp.Tool{
		accountTool(c, inviteTool, func(s *accounts.Store, in accounts.Invitation) (string, error) { return linkURL(s.Invite(in)) }),
		accountTool(c, "console_link", func(s *accounts.Store, in named) (string, error) { return linkURL(s.NewLink(in.Name)) }),
		accountTool(c, "console_disable", func(s *accounts.Store, in named) (string, error) { return "", s.Disable(in.Name) }),
		accountTool(c, "console_enable", func(s *accounts.Store, in named) (string, error) { return "", s.Enable(in.Name) }),
		accountTool(c, "console_revoke_token", func(s *accounts.Store, in identified) (string, error) { return "", s.RevokeToken(in.ID) }),
		accountTool(c, "console_update_account", updateAccount),
		accountTool(c, "console_create_token", c.createToken),
		mcp.Declare(mcp.Spec{Name: "console_disconnect"}, c.disconnect),
		mcp.Declare(mcp.Spec{Name: "console_show_email"}, c.showEmail),
	}
}

func updateAccount(s *accounts.Store, in accountInput) (_ string, err error) {
	if in.Email != nil {
		err = s.SetEmail(in.Name, *in.Email)
	}
	if in.Role != "" && err == nil {
		err = s.SetRoleAndScopes(in.Name, in.Role)
	}
	return "", err
}

func (c *console) createToken(s *accounts.Store, in tokenInput) (string, error) {
	request := accounts.TokenRequest{Name: in.Name, Role: in.Role, Scopes: in.Scopes, Direct: in.Direct}
	if in.Paths != "" {
		request.Paths = []string{in.Paths} // which may have commas
	}
	if in.Days > 0 {
		request.ExpiresAt = c.Site.Now().AddDate(0, 0, in.Days)
	}
	token, err := s.CreateToken(request)
	return token.Secret, err
}

// grantsOf returns the person's own connected apps, or everyone's for an admin.
func (c *console) grantsOf(person *access.Caller) []accounts.Grant {
	return slices.DeleteFunc(c.Sessions.Accounts.ListGrants(), func(g accounts.Grant) bool { return g.Person != person.Name && !person.Has(access.Admin) })
}

func (c *console) disconnect(_ context.Context, person *access.Caller, in identified) (none, error) {
	if !slices.ContainsFunc(c.grantsOf(person), func(g accounts.Grant) bool { return g.ID == in.ID }) {
		return none{}, fault.New(fault.NotFound, "You have no such connected app. Load the page again.")
	}
	return none{}, c.Sessions.Accounts.As(person).RevokeGrant(in.ID)
}
