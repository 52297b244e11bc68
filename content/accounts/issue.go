package accounts

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"
	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// secretPrefix lets people and secret scanners recognise a token.
const secretPrefix = "galley_pat_"

// TokenRequest asks for a token.
type TokenRequest struct {
	// Name is the agent that the token acts for.
	Name string      `json:"name"`
	Role access.Role `json:"role"`
	// Scopes default to those of the role.
	Scopes []access.Scope `json:"scopes,omitzero"`
	Direct bool           `json:"direct,omitzero"`
	// Paths, if any, are the only ones that the token writes, as [access.ParsePaths] reads them.
	Paths []string `json:"paths,omitempty"`
	// ExpiresAt is zero for a token that lasts until it is revoked.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	// ChangeRole lets Role replace the role of an existing agent, for all its tokens.
	ChangeRole bool `json:"changeRole,omitzero"`
}

// IssuedToken is a new token. Its secret cannot be had again.
type IssuedToken struct {
	Token
	Secret string `json:"secret"`
}

// CreateToken issues a token, and makes its agent if the name is new.
func (s *Store) CreateToken(request TokenRequest) (IssuedToken, error) {
	if err := s.validate(request); err != nil {
		return IssuedToken{}, err
	}
	paths, err := access.ParsePaths(request.Paths)
	if err != nil {
		return IssuedToken{}, err
	}
	id, secret := ulid.Make().String(), secretPrefix+rand.Text()
	record := &tokenRecord{Hash: hashOf(secret), Narrowed: len(request.Scopes) > 0, TokenTerms: TokenTerms{
		Scopes: request.Scopes, Direct: request.Direct, Paths: paths,
		CreatedAt: s.now(), ExpiresAt: request.ExpiresAt.UTC(),
	}}
	if len(record.Scopes) == 0 {
		record.Scopes = s.CustomRoles().DefaultScopes(request.Role)
	}
	var holder *accountRecord
	err = s.update(func(tx *bbolt.Tx) (err error) {
		holder, err = s.holderFor(tx, request)
		if err != nil {
			return err
		}
		record.Principal = keyOf(holder.Name)
		details := terms(record.Scopes, record.Direct)
		details["token"], details["role"] = id, string(request.Role)
		if len(paths) > 0 {
			details["paths"] = strings.Join(paths, ",")
		}
		return errors.Join(
			principals.put(tx, record.Principal, holder),
			tokens.put(tx, id, record),
			s.record(tx, audit.Event{Action: "token.create", Target: holder.Name, Details: details}))
	})
	if err != nil {
		return IssuedToken{}, err
	}
	return IssuedToken{Token: record.describe(id, holder), Secret: secret}, nil
}

func (s *Store) validate(r TokenRequest) error {
	if _, err := s.CustomRoles().Parse(string(r.Role)); err != nil {
		return err
	}
	for _, scope := range r.Scopes {
		if _, err := access.ParseScope(string(scope)); err != nil {
			return err
		}
	}
	if s.passed(r.ExpiresAt) {
		return fault.New(fault.Validation, "The expiry %s has passed. Give a time in the future, or none.", r.ExpiresAt.Format(time.RFC3339))
	}
	return nil
}

// holderFor returns the principal as the request leaves it.
func (s *Store) holderFor(tx *bbolt.Tx, r TokenRequest) (*accountRecord, error) {
	holder, err := principals.get(tx, s.index.Load().keyFor(r.Name))
	wanted := access.Roles{r.Role}
	switch {
	case err != nil:
		return nil, err
	case holder == nil:
		return s.newAccount(access.Agent, r.Name, r.Role)
	case holder.Disabled:
		return nil, holder.refusal()
	case !r.ChangeRole && !slices.Equal(holder.Roles, wanted):
		return nil, fault.New(fault.Conflict,
			"%s already has the role %s. Use that role or another name, or add --change-role to make it %s for all its tokens.",
			holder.Name, holder.Roles, r.Role)
	}
	holder.Roles = wanted
	return holder, nil
}

// terms tell the audit log what a credential may do.
func terms(scopes []access.Scope, direct bool) map[string]string {
	writes := "reviewed"
	if direct {
		writes = "direct"
	}
	return map[string]string{"scopes": access.JoinScopes(scopes), "writes": writes}
}
