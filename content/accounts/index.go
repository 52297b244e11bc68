package accounts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// hash stands for a secret. Secrets are random, so it needs no salt.
type hash = [sha256.Size]byte

func hashOf(secret string) hash { return sha256.Sum256([]byte(secret)) }

// digest is a hash as a table's key.
func digest(secret string) string { return fmt.Sprintf("%x", hashOf(secret)) }

// index is an immutable copy of all that a request needs from the database.
type index struct {
	accounts map[string]*accountRecord
	tokens   map[string]*tokenRecord
	grants   map[string]*grantRecord
	sessions map[string]*pass
	bearers  map[hash]bearer
}

// bearer is a token or an OAuth access token.
type bearer struct {
	caller    *access.Caller
	holder    *accountRecord
	expiresAt time.Time
	// grant is nil for a token.
	grant *grantRecord
}

func (s *Store) readIndex(tx *bbolt.Tx) (*index, error) {
	x := &index{bearers: map[hash]bearer{}}
	var errs [4]error
	x.accounts, errs[0] = principals.all(tx)
	x.tokens, errs[1] = tokens.all(tx)
	x.grants, errs[2] = grants.all(tx)
	x.sessions, errs[3] = sessions.all(tx)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	for id, token := range x.tokens {
		holder := x.accounts[token.Principal] // principals are never removed
		caller := s.caller(holder, token.Scopes, token.Direct, id)
		caller.Paths = token.Paths
		x.bearers[token.Hash] = bearer{caller, holder, token.ExpiresAt, nil}
	}
	for id, grant := range x.grants {
		holder := x.accounts[keyOf(grant.Person)]
		for _, token := range grant.Access {
			caller := s.caller(holder, token.Scopes, grant.Direct, id)
			caller.App = grant.ClientName
			x.bearers[token.Hash] = bearer{caller, holder, token.ExpiresAt, grant}
		}
	}
	return x, nil
}

func (s *Store) caller(holder *accountRecord, scopes []access.Scope, direct bool, tokenID string) *access.Caller {
	caller := &access.Caller{
		Principal: holder.Principal, Scopes: scopes, Direct: direct, TokenID: tokenID, DisplayName: holder.DisplayName,
		Defined: func() access.CustomRoles { return s.CustomRoles() },
	}
	if holder.ShowsEmail {
		caller.ShownEmail = holder.Email
	}
	return caller
}

// Authenticate returns the caller that a Bearer token stands for. It takes no
// lock and reads no disk.
func (s *Store) Authenticate(secret string) (*access.Caller, error) {
	found, known := s.index.Load().bearers[hashOf(secret)]
	advice := "Ask the site's owner for a new one (galley token create)."
	if isAccessToken(secret) {
		advice = "Refresh it, or connect again."
	}
	switch {
	case !known:
		return nil, fault.New(fault.InvalidToken, "The token is unknown or was revoked. %s", advice)
	case found.holder.Disabled:
		return nil, fault.New(fault.InvalidToken, "%s is disabled. Ask the site's owner to enable it (galley user enable).", found.holder.Name)
	case s.passed(found.expiresAt):
		return nil, fault.New(fault.InvalidToken, "The token expired at %s. %s", found.expiresAt.Format(time.RFC3339), advice)
	case found.grant != nil && found.grant.Audience != s.PublicURL():
		return nil, fault.New(fault.InvalidToken, "The token was issued for another address of this site. Connect again.")
	}
	return found.caller, nil
}

// Again returns a caller with the rights that it has now, for work that it
// asked for earlier. It returns nil if its token no longer holds.
func (s *Store) Again(was *access.Caller) *access.Caller {
	x := s.index.Load()
	if was.TokenID == "" { // the local owner, or a person at the console
		holder := x.accounts[keyOf(was.Name)]
		if holder == nil || holder.ID != was.ID {
			return was
		} else if holder.Disabled {
			return nil
		}
		return s.caller(holder, was.Scopes, was.Direct, "")
	}
	for _, b := range x.bearers {
		if b.caller.TokenID == was.TokenID && !b.holder.Disabled && !s.passed(b.expiresAt) {
			return b.caller
		}
	}
	return nil
}
