package accounts

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

func TestAnyNameCanBeInvited(t *testing.T) {
	store, must := withPerson(t)
	for _, c := range []struct{ written, shown, name string }{
		{"  Zoe\u0308   Ng ", "Zoë Ng", `^Zoe-Ng$`},
		{"Zoe Ng", "Zoe Ng", `^Zoe-Ng-\w{8}$`},
		{"山田 花子", "山田 花子", `^person-\w{8}$`},
		{"O'Neil <ed>", "O'Neil <ed>", `^O-Neil-ed$`},
		{"plain.name", "plain.name", `^plain\.name$`},
	} {
		link, err := store.Invite(Invitation{Name: c.written, Role: access.Author})
		must(err)
		session, err := store.SignInWithLink(link.Secret, "")
		must(err)
		person := store.Session(session)
		if person.ShownName() != c.shown || !regexp.MustCompile(c.name).MatchString(person.Name) {
			t.Errorf("%q is %q, named %q", c.written, person.ShownName(), person.Name)
		}
		if found := store.index.Load().person(strings.ToUpper(c.shown)); found == nil || found.ID != person.ID {
			t.Errorf("%q cannot sign in by that name", c.shown)
		}
		must(store.SetRole(c.shown, access.Editor))
	}
	for written, code := range map[string]fault.Code{
		"zoë ng": fault.Conflict, "ADA": fault.Conflict, "zoe-ng": fault.Conflict,
		" ": fault.Validation, "a\x00b": fault.Validation, strings.Repeat("é", 101): fault.Validation,
	} {
		if _, err := store.Invite(Invitation{Name: written, Role: access.Author}); !fault.Is(err, code) {
			t.Errorf("%q: %v", written, err)
		}
	}
}

func TestScopesFollowTheRoleUnlessChosen(t *testing.T) {
	store, must := withPerson(t)
	of := store.CustomRoles().DefaultScopes
	for _, scopes := range [][]access.Scope{nil, of(access.Subscriber)} {
		_, err := store.CreateToken(TokenRequest{Name: "bot", Role: access.Subscriber, Scopes: scopes})
		must(err)
	}
	must(store.SetRoleAndScopes("bot", access.Editor))
	tokens := store.ListTokens()
	if !slices.Equal(tokens[0].Scopes, of(access.Editor)) || !slices.Equal(tokens[1].Scopes, of(access.Subscriber)) {
		t.Errorf("the scopes are %v and %v", tokens[0].Scopes, tokens[1].Scopes)
	}
}
