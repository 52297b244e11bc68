package core

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/history"
)

// Rules are what a repository's remote asks of the writes to a site.
type Rules struct {
	// Protected sends every write through a change, since the live branch only mirrors the remote's.
	Protected bool `json:"protected,omitzero"`
	// Writer, if set, makes the site a replica, and is where writes have to go.
	Writer string `json:"writer,omitzero"`
}

// Rules returns the rules in force.
func (s *Site) Rules() Rules { return *s.rules.Load() }

// SetRules applies to the writes that start after it.
func (s *Site) SetRules(rules Rules) { s.rules.Store(&rules) }

// WritesDirectly reports whether the caller's writes go to the live branch.
func (s *Site) WritesDirectly(caller *access.Caller) bool {
	return caller.Direct && !s.Rules().Protected
}

// RequireWriter returns a fault on a replica.
func (s *Site) RequireWriter() error {
	if writer := s.Rules().Writer; writer != "" {
		return fault.New(fault.InsufficientPermissions, "This server is a read-only replica. Send writes to %s.", writer).With(ReplicaDetails{writer})
	}
	return nil
}

// ReplicaDetails are the details of the fault that a replica gives a write.
type ReplicaDetails struct {
	Writer string `json:"writer"`
}

// Signature is what goes on each commit that Galley makes.
type Signature struct {
	// Committer replaces Galley's own identity. A forge looks for the signing key in this account.
	Committer history.Identity
	// Sign is as in [history.Note].
	Sign func(commit []byte) (string, error)
	// SignOff returns the "Name <address>" that signs off a principal's commits, or "".
	SignOff func(principal string) string
	// Address is the owner's choice for the authors that have none of their own. Hosts deploy only commits by an address that they know.
	Address string
	// accountAddress is that of Galley's account on the forge, for when the owner has not chosen.
	accountAddress string
}

// SetSignature applies to the commits made after it.
func (s *Site) SetSignature(signature Signature) { s.signature.Store(&signature) }

// SetAccountAddress adds the address of Galley's account on the forge to the signature. Only one goroutine may set either.
func (s *Site) SetAccountAddress(address string) {
	signature := *s.signature.Load()
	signature.accountAddress = address
	s.signature.Store(&signature)
}

// Signs reports whether commits are signed.
func (s *Site) Signs() bool { return s.signature.Load().Sign != nil }

// toolTrailer marks each commit that a tool makes.
const toolTrailer = "Galley-Tool: "

// Note describes a commit by caller, or by Galley itself if that is nil.
// The paragraphs must be inert already. Trailers come last, where no text of a user's can pose as one.
func (s *Site) Note(caller *access.Caller, tool string, paragraphs ...string) history.Note {
	signature := s.signature.Load()
	note := history.Note{Committer: cmp.Or(signature.Committer, committer), Time: s.Now().UTC(), Sign: signature.Sign}
	trailers, principal := toolTrailer+tool+"\n", ""
	note.Author, note.Address = note.Committer, cmp.Or(signature.Address, signature.accountAddress)
	if caller != nil {
		note.Author, principal = IdentityOf(caller), caller.Name
		trailers += "Galley-Principal: " + caller.Name + " (" + caller.ID + ")\n"
	}
	if signature.SignOff != nil && signature.SignOff(principal) != "" {
		trailers += "Signed-off-by: " + signature.SignOff(principal) + "\n"
	}
	note.Message = strings.Join(paragraphs, "\n\n") + "\n\n" + trailers
	return note
}
