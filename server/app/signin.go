package app

import (
	"context"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/oauth"
	"github.com/galley-cms/galley/server/session"
	"github.com/galley-cms/galley/server/signin"
)

// Sessions guards the routes that need a browser session.
func (a *App) Sessions() session.Manager { return session.Manager{Accounts: a.Accounts, URL: a.URL} }

func (a *App) addSignIn() error {
	a.Accounts.Now = a.Site.Now
	pages, err := signin.Routes(a.Sessions(), a.options.OpenID, a.Site.Log)
	a.routes = append(append(a.routes, pages...), oauth.Routes(a.Sessions(), a.options.ClientDocuments)...)
	a.routes = append(a.routes, frontRoute())
	a.Local = append(a.Local, a.userTools()...)
	return err
}

// The local tools behind `galley user`.
const (
	// UserAdd takes an accounts.Invitation and UserLink a UserRequest; both give a SignInLink.
	UserAdd, UserLink = "user_add", "user_link"
	// UserList gives the people and then the agents.
	UserList = "user_list"
	// These take a UserRequest and give nothing.
	UserDisable, UserEnable, UserRole, UserEmail = "user_disable", "user_enable", "user_role", "user_email"
)

// UserRequest names an account, and its new role or address.
type UserRequest struct {
	Name  string `json:"name"`
	Value string `json:"value,omitzero"`
}

// SignInLink is a link, and where the site is served, or "" if it is not.
type SignInLink struct {
	Link   accounts.Link `json:"link"`
	Server string        `json:"server"`
}

func (a *App) userTools() []*mcp.Tool {
	type nothing struct{}
	edit := func(name string, change func(*accounts.Store, UserRequest) error) *mcp.Tool {
		return mcp.Declare(mcp.Spec{Name: name}, func(_ context.Context, _ *access.Caller, in UserRequest) (nothing, error) {
			return nothing{}, change(a.Accounts, in)
		})
	}
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: UserAdd}, func(_ context.Context, _ *access.Caller, in accounts.Invitation) (SignInLink, error) {
			link, err := a.Accounts.Invite(in)
			return SignInLink{link, a.URL()}, err
		}),
		mcp.Declare(mcp.Spec{Name: UserLink}, func(_ context.Context, _ *access.Caller, in UserRequest) (SignInLink, error) {
			link, err := a.Accounts.NewLink(in.Name)
			return SignInLink{link, a.URL()}, err
		}),
		mcp.Declare(mcp.Spec{Name: UserList, ReadOnly: true}, func(context.Context, *access.Caller, nothing) ([]accounts.Account, error) {
			return a.Accounts.ListAll(), nil
		}),
		edit(UserDisable, func(s *accounts.Store, in UserRequest) error { return s.Disable(in.Name) }),
		edit(UserEnable, func(s *accounts.Store, in UserRequest) error { return s.Enable(in.Name) }),
		edit(UserRole, func(s *accounts.Store, in UserRequest) error { return s.SetRole(in.Name, access.Role(in.Value)) }),
		edit(UserEmail, func(s *accounts.Store, in UserRequest) error { return s.SetEmail(in.Name, in.Value) }),
	}
}
