package remote

import "github.com/go-git/go-git/v5/plumbing"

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
