// Package connect makes the forge.Forge for a remote.
package connect

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/gitea"
	"github.com/galley-cms/galley/content/review/forge/internal/github"
	"github.com/galley-cms/galley/content/review/forge/internal/gitlab"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// Options say where a repository is and how to sign in. They hold secrets.
type Options struct {
	// Remote is the repository's Git address.
	Remote string
	// Kind may be empty for the well-known public hosts. "forgejo" means forge.Gitea.
	Kind forge.Kind
	// URL is the forge's front page, where Remote does not tell: a GitLab under a
	// sub-path, or SSH on another host than the web.
	URL   string
	Token string
	// AppID and AppKey are a GitHub App's id or client id and its private key in PEM, in place of Token.
	AppID  string
	AppKey []byte
	// Budget is the requests an hour that reading of one's own accord stays under. Zero means DefaultBudget.
	Budget int
	// Now is the budget's clock, if not the system's.
	Now func() time.Time
}

// DefaultBudget is a fifth of what GitHub allows an account.
const DefaultBudget = 1000

// HasCredentials reports whether there is a token or an app.
func (o Options) HasCredentials() bool { return o.Token != "" || o.AppID != "" }

// ResolvedKind is the kind of forge as given, or as its address says, or "".
func (o Options) ResolvedKind() forge.Kind {
	if o.Kind == "forgejo" {
		return forge.Gitea
	}
	at, _ := forge.Locate(o.Remote) // an address that is on no forge has no kind
	return cmp.Or(o.Kind, at.Kind)
}

// Path returns the repository's path on its forge, such as "group/subgroup/name".
func (o Options) Path() (string, error) {
	at, err := forge.Locate(o.Remote)
	if err != nil {
		return "", err
	}
	o.Kind = o.ResolvedKind()
	_, path, err := o.split(at)
	return path, err
}

// New checks the options and returns the forge, without calling it.
func New(o Options) (forge.Forge, error) {
	at, err := forge.Locate(o.Remote)
	if err != nil {
		return nil, err
	}
	o.Kind = o.ResolvedKind()
	o.Token = strings.TrimSpace(o.Token)
	if err := o.check(at); err != nil {
		return nil, err
	}
	root, path, err := o.split(at)
	if err != nil {
		return nil, err
	}
	driver, err := o.driver(root, path)
	if err != nil {
		return nil, err
	}
	return &guarded{Forge: driver, kind: o.Kind}, nil
}

func (o Options) check(at forge.Location) error {
	isApp := o.AppID != "" || len(o.AppKey) > 0
	switch {
	case o.Kind != forge.GitHub && o.Kind != forge.GitLab && o.Kind != forge.Gitea:
		return fmt.Errorf("say which kind of forge %s is: github, gitlab, gitea or forgejo", at.Origin)
	case isApp && o.Kind != forge.GitHub:
		return errors.New("only GitHub has apps: give a token")
	case isApp && (o.Token != "" || o.AppID == "" || len(o.AppKey) == 0):
		return errors.New("a GitHub App takes its id and its private key, and no token")
	case !isApp && o.Token == "":
		return fmt.Errorf("give a token for %s", at.Origin)
	case strings.ContainsFunc(o.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("the token has a space or another character that no token has: copy it again")
	}
	return nil
}

// split parts the forge's own address from the repository's path on it.
func (o Options) split(at forge.Location) (root, path string, err error) {
	root, path = at.Origin, at.Path
	folder := ""
	if segments := strings.Split(path, "/"); o.Kind != forge.GitLab && len(segments) > 2 {
		folder, path = "/"+strings.Join(segments[:len(segments)-2], "/"), strings.Join(segments[len(segments)-2:], "/")
	}
	if o.URL == "" {
		return root + folder, path, nil
	}
	u, err := url.Parse(strings.TrimRight(o.URL, "/"))
	if err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", "", errors.New("the forge's URL must be its front page, like https://git.example.com or https://example.com/gitlab")
	}
	// An SSH remote leaves the sub-path out, so there the same word is a group.
	if o.Kind == forge.GitLab && strings.HasPrefix(o.Remote, "http") {
		path = strings.TrimPrefix("/"+path, u.Path+"/")
	}
	return u.String(), strings.TrimPrefix(path, "/"), nil
}

func (o Options) driver(root, path string) (forge.Forge, error) {
	owner, name, _ := strings.Cut(path, "/")
	if o.Now == nil {
		o.Now = time.Now
	}
	budget := wire.NewBudget(o.Kind, cmp.Or(o.Budget, DefaultBudget), o.Now)
	switch {
	case o.Kind == forge.GitLab:
		return gitlab.New(root, path, o.Token, budget)
	case o.Kind == forge.Gitea:
		return gitea.New(root, owner, name, o.Token, budget), nil
	case o.AppID == "":
		return github.New(root, owner, name, o.Token, budget)
	}
	return github.NewApp(root, owner, name, o.AppID, o.AppKey, budget)
}
