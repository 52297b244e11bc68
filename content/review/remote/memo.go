package remote

import (
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/transport"
)

// Origin is the remote that a site stays in step with.
const Origin = "origin"

// Memo is what has been learned of the remote. It is kept in the state
// directory, so that commands obey the remote's rules while no server runs.
type Memo struct {
	// Remote is the address that the rest is true of, without credentials.
	Remote string     `json:"remote"`
	Rules  core.Rules `json:"rules"`
	// Visibility is what the forge last said: "public" or "private".
	Visibility string `json:"visibility,omitzero"`
	// Address is the one by which the forge knows the commits of Galley's account.
	Address string `json:"address,omitzero"`
	// Agreed is the last commit that both live branches were seen to have.
	Agreed string `json:"agreed,omitzero"`
}

const public, private = "public", "private"

// OriginOf returns the address of a site's origin without credentials, or "".
func OriginOf(site *core.Site) string {
	return transport.Redact(site.Dir().Config["remote."+Origin+".url"])
}

const memoFile = "remote.json"

// ReadMemo returns a blank for a site whose origin has changed since.
func ReadMemo(site *core.Site) (memo Memo, err error) {
	if err := statefile.Load(site.State(), memoFile, &memo); err != nil {
		return memo, fmt.Errorf("read %s, which is safe to delete: %w", site.State().Path(memoFile), err)
	}
	if memo.Rules.Writer == "" && memo.Remote != OriginOf(site) {
		memo = Memo{Remote: OriginOf(site)}
	}
	return memo, nil
}

// Enforce puts the memo's rules in force.
func (m Memo) Enforce(site *core.Site) {
	site.SetRules(m.Rules)
	site.SetAccountAddress(m.Address)
}

// Apply enforces the memo and saves it.
func (m Memo) Apply(site *core.Site) error {
	m.Enforce(site)
	return statefile.Save(site.State(), memoFile, m)
}

// Lacks implements [changes.Remote].
func (s *Syncer) Lacks(commit string) bool {
	s.mu.Lock()
	agreed := plumbing.NewHash(s.memo.Agreed)
	s.mu.Unlock()
	wanted := plumbing.NewHash(commit)
	for c := range s.site.Live().State.Commits() {
		if c.Hash == agreed || c.Hash == wanted {
			return c.Hash != agreed
		}
	}
	return false
}

// IsTroubled implements [changes.Remote].
func (s *Syncer) IsTroubled() bool { return len(s.Troubles()) > 0 }
