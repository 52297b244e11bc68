package accounts

import "github.com/galley-cms/galley/content/base/access"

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
