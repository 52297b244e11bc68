package accounts_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *accounts.Store {
	t.Helper()
	store, err := accounts.Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func issue(t *testing.T, store *accounts.Store, request accounts.TokenRequest) accounts.IssuedToken {
	t.Helper()
	issued, err := store.CreateToken(request)
	must(t, err)
	return issued
}

func TestTokenOutlivesARestartAndIsStoredOnlyAsAHash(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	issued := issue(t, first, accounts.TokenRequest{Name: "Bot", Role: access.Author, Direct: true})
	must(t, first.Close())

	caller, err := open(t, dir).Authenticate(issued.Secret)
	must(t, err)
	agent, _ := access.NewPrincipal(access.Agent, "Bot", access.Author)
	want := &access.Caller{Principal: agent, Scopes: access.Author.DefaultScopes(), Direct: true, TokenID: issued.ID}
	caller.Defined = nil // functions are never equal
	if !reflect.DeepEqual(caller, want) {
		t.Errorf("got %+v, want %+v", caller, want)
	}

	path := filepath.Join(dir, "accounts.db")
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if bytes.Contains(data, []byte(issued.Secret)) || info.Mode().Perm() != 0o600 {
		t.Errorf("the file holds the secret, or others can read it (%v)", info.Mode())
	}
}

func TestRevokingEndsOneToken(t *testing.T) {
	store := open(t, t.TempDir())
	request := accounts.TokenRequest{Name: "bot", Role: access.Editor}
	revoked, kept := issue(t, store, request), issue(t, store, request)
	must(t, store.RevokeToken(revoked.ID))
	if _, err := store.Authenticate(revoked.Secret); !fault.Is(err, fault.InvalidToken) {
		t.Errorf("revoked token: %v", err)
	}
	if got := store.ListTokens(); !reflect.DeepEqual(got, []accounts.Token{kept.Token}) {
		t.Errorf("left: %+v", got)
	}
	if err := store.RevokeToken(revoked.ID); !fault.Is(err, fault.NotFound) {
		t.Errorf("revoking twice: %v", err)
	}
}

func TestTokenExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := open(t, t.TempDir())
		issued := issue(t, store, accounts.TokenRequest{Name: "bot", Role: access.Editor, ExpiresAt: time.Now().Add(time.Hour)})
		_, err := store.Authenticate(issued.Secret)
		must(t, err)
		time.Sleep(time.Hour)
		if _, err := store.Authenticate(issued.Secret); !fault.Is(err, fault.InvalidToken) {
			t.Errorf("after an hour: %v", err)
		}
	})
}

func TestRoleChangesOnlyWhenAsked(t *testing.T) {
	store := open(t, t.TempDir())
	old := issue(t, store, accounts.TokenRequest{Name: "Bot", Role: access.Author})
	request := accounts.TokenRequest{Name: "BOT", Role: access.Admin}
	if _, err := store.CreateToken(request); !fault.Is(err, fault.Conflict) {
		t.Fatalf("another role: %v", err)
	}
	request.ChangeRole = true
	issue(t, store, request)
	caller, err := store.Authenticate(old.Secret)
	must(t, err)
	if caller.Name != "Bot" || !caller.Has(access.Admin) || !slices.Equal(caller.Scopes, old.Scopes) {
		t.Errorf("the first token is now %+v", caller)
	}
}

func TestBadRequestsLeaveNothing(t *testing.T) {
	store := open(t, t.TempDir())
	for _, request := range []accounts.TokenRequest{
		{Name: "a/b", Role: access.Editor},
		{Name: "", Role: access.Editor},
		{Name: "bot", Role: "wizard"},
		{Name: "bot", Role: access.Editor, Scopes: []access.Scope{"content"}},
		{Name: "bot", Role: access.Editor, ExpiresAt: time.Now().Add(-time.Second)},
	} {
		if _, err := store.CreateToken(request); !fault.Is(err, fault.Validation) {
			t.Errorf("%+v: %v", request, err)
		}
	}
	if tokens := store.ListTokens(); len(tokens) > 0 {
		t.Errorf("left: %+v", tokens)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, open(t, dir).Close())
	db, err := bbolt.Open(filepath.Join(dir, "accounts.db"), 0o600, nil)
	must(t, err)
	must(t, db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("version"), []byte("2")) }))
	must(t, db.Close())
	if _, err := accounts.Open(dir); err == nil || !strings.Contains(err.Error(), "upgrade Galley") {
		t.Errorf("got %v", err)
	}
}
