package accounts

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

func withPerson(t *testing.T) (*Store, func(...error)) {
	must := func(errs ...error) {
		t.Helper()
		for _, err := range errs {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	store, err := Open(t.TempDir())
	must(err)
	t.Cleanup(func() { must(store.Close()) })
	_, err = store.Invite(Invitation{Name: "ada", Role: access.Editor})
	must(err)
	return store, must
}

func TestDisablingHoldsTokensBackAndIsAudited(t *testing.T) {
	store, must := withPerson(t)
	request, admin := TokenRequest{Name: "bot", Role: access.Editor}, store.As(access.Owner("ada", true))
	token, err := store.CreateToken(request)
	must(err, admin.Disable("BOT"))
	if _, err := store.Authenticate(token.Secret); !fault.Is(err, fault.InvalidToken) {
		t.Errorf("disabled: %v", err)
	}
	if _, err := store.CreateToken(request); !fault.Is(err, fault.Conflict) {
		t.Errorf("a new token: %v", err)
	}
	must(admin.Enable("bot"))
	_, err = store.Authenticate(token.Secret)
	must(err)

	events, _, err := store.Audit.Page(0, 10)
	must(err)
	var got []string
	for _, event := range events {
		got = append(got, event.Actor+" "+event.Action+" "+event.Target)
	}
	if want := []string{"ada user.enable bot", "ada user.disable bot", "(command line) token.create bot", "(command line) user.add ada"}; !slices.Equal(got, want) {
		t.Errorf("audited: %q", got)
	}
}

func TestRegistrationsDisplaceOnlyClientsNeverApproved(t *testing.T) {
	store, must := withPerson(t)
	approved, err := store.RegisterClient(Client{})
	must(err)
	_, err = store.CreateGrant(Consent{Person: "ada", Client: approved, Scopes: []access.Scope{access.ContentRead}})
	must(err, store.db.Update(func(tx *bbolt.Tx) error {
		for i := range maxUnusedClients {
			id := strconv.Itoa(i)
			must(clients.put(tx, id, &Client{ID: id, CreatedAt: approved.CreatedAt.Add(time.Duration(i+1) * time.Second)}))
		}
		return nil
	}))
	newest, err := store.RegisterClient(Client{})
	must(err)
	for id, want := range map[string]bool{approved.ID: true, "0": false, "1": true, newest.ID: true} {
		if client, err := store.Client(id); err != nil || (client != nil) != want {
			t.Errorf("client %s: %+v (%v)", id, client, err)
		}
	}
}

func TestOneGrantTooManyDisplacesTheStalest(t *testing.T) {
	store, must := withPerson(t)
	store.db.NoSync = true
	now := time.Now()
	store.Now = func() time.Time { return now }
	var issued []GrantTokens
	for range maxPerPerson + 1 {
		now = now.Add(time.Second)
		tokens, err := store.CreateGrant(Consent{Person: "ada", Client: Client{ID: "app"}, Scopes: []access.Scope{access.ContentRead}})
		must(err)
		issued = append(issued, tokens)
	}
	for i, tokens := range issued {
		if _, err := store.Authenticate(tokens.Access); (err != nil) != (i == 0) {
			t.Errorf("grant %d: %v", i, err)
		}
	}
}
