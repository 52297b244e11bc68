package accounts

import (
	"errors"
	"maps"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// Token describes a token without giving it away.
type Token struct {
	ID string `json:"id"`
	// Name and Roles are those of the principal that the token acts for.
	Name       string       `json:"name"`
	Roles      access.Roles `json:"roles"`
	TokenTerms `json:",embed"`
}

// TokenTerms say what a token may do, and for how long.
type TokenTerms struct {
	Scopes    []access.Scope `json:"scopes"`
	Direct    bool           `json:"direct"`
	Paths     access.Paths   `json:"paths,omitempty"`
	CreatedAt time.Time      `json:"createdAt"`
	ExpiresAt time.Time      `json:"expiresAt,omitzero"`
}

// tokenRecord is a token as the database holds it.
type tokenRecord struct {
	Hash hash `json:"hash"`
	// Narrowed is set if the scopes were chosen, and so never follow the holder's role.
	Narrowed   bool   `json:"narrowed,omitzero"`
	Principal  string `json:"principal"`
	TokenTerms `json:",embed"`
}

func (r *tokenRecord) describe(id string, holder *accountRecord) Token {
	return Token{id, holder.Name, holder.Roles, r.TokenTerms}
}

// ListTokens returns all tokens that were not revoked, oldest first.
func (s *Store) ListTokens() []Token {
	x, listed := s.index.Load(), []Token{}
	for _, id := range slices.Sorted(maps.Keys(x.tokens)) {
		listed = append(listed, x.tokens[id].describe(id, x.accounts[x.tokens[id].Principal]))
	}
	return listed
}

// RevokeToken ends the token with that id, from the next request on. Its
// principal stays, with what it owns.
func (s *Store) RevokeToken(id string) error {
	return s.update(func(tx *bbolt.Tx) error {
		token := s.index.Load().tokens[id]
		if token == nil {
			// The id is not repeated: it may be a secret given by mistake.
			return fault.New(fault.NotFound, "No token has that id. See the ids with galley token list.")
		}
		return errors.Join(tokens.remove(tx, id), s.record(tx, audit.Event{Action: "token.revoke", Target: token.Principal, Details: map[string]string{"token": id}}))
	})
}
