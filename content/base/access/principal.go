package access

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"regexp"
	"strings"

	"github.com/oklog/ulid/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/base/fault"
)

// Kind tells people from agents.
type Kind string

// The kinds of principal.
const (
	Person Kind = "person"
	Agent  Kind = "agent"
)

// Principal is someone who acts on a site.
type Principal struct {
	// ID derives from Kind and Name, so the same name owns the same entries in a clone.
	ID string `json:"id"`
	// Name is safe as a segment of a branch name and in a commit trailer.
	// Names that differ only in case are the same name.
	Name  string `json:"name"`
	Kind  Kind   `json:"kind" enum:"person,agent"`
	Roles Roles  `json:"roles"`
}

const maxNameLength = 64

// Words joined by single separators: this rules out all that Git refuses in a
// ref but the ending ".lock". ASCII only, because file systems disagree on
// which other names are equal.
var (
	namePattern = regexp.MustCompile(`^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$`)
	nameWord    = regexp.MustCompile(`[A-Za-z0-9]+`)
	accents     = regexp.MustCompile(`\pM`)
)

// NewPrincipal returns the principal of that kind and name, or a fault if the name is not safe.
func NewPrincipal(kind Kind, name string, roles ...Role) (Principal, error) {
	if !isSafeName(name) {
		return Principal{}, fault.New(fault.Validation,
			"The name %q cannot be part of a branch name. Use up to %d ASCII letters and digits, joined by single hyphens, underscores or dots, as in docs-bot.",
			name, maxNameLength)
	}
	return principal(kind, name, roles), nil
}

func principal(kind Kind, name string, roles Roles) Principal {
	return Principal{ID: DeriveID(string(kind), strings.ToLower(name)), Name: name, Kind: kind, Roles: roles}
}

func isSafeName(name string) bool {
	return len(name) <= maxNameLength && namePattern.MatchString(name) && !strings.HasSuffix(strings.ToLower(name), ".lock")
}

// safeName turns free text, such as Git's user.name, into a safe name.
func safeName(text string) string { return cmp.Or(NameFrom(text), "owner") }

// NameFrom returns text if it is safe as a principal's name, or else its Latin letters and digits. There may be none.
func NameFrom(text string) string {
	if isSafeName(text) {
		return text
	}
	name := strings.Join(nameWord.FindAllString(accents.ReplaceAllString(norm.NFKD.String(text), ""), -1), "-")
	return strings.TrimSuffix(name[:min(len(name), maxNameLength)], "-")
}

// DeriveID returns a hash of parts in the form of a ULID. Sites store these
// ids, so the derivation must never change.
func DeriveID(parts ...string) string {
	input := make([]byte, 0, 256)
	for _, part := range parts {
		input = append(binary.AppendUvarint(input, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(input)
	return ulid.ULID(sum[:16]).String()
}
