package publishing

import (
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

// Listing is a site's public keys.
type Listing struct {
	// Root is nil if nothing has been signed yet.
	Root     *PublicKey `json:"root"`
	Registry `json:",embed"`
	// Held is set if the state directory has the private half of Root.
	Held bool `json:"held"`
}

// List describes the keys that a branch has published.
func (k *Keyring) List(live *history.State) (listing Listing, _ error) {
	if rootOf(live) == "" {
		return listing, nil
	}
	trust, err := ReadTrust(live, nil)
	if err != nil {
		return listing, snapshot.ProblemIn(registryPath, err).Fault()
	}
	root, _ := readKey(live, rootPath) // ReadTrust has read it
	s, err := k.load()
	return Listing{&root, trust.Registry, s.Root != nil && idOf(s.RootPublic) == idOf(root.PublicKey)}, err
}

// Rotate is Signer with a new current key. What the earlier ones signed stays valid.
func (k *Keyring) Rotate(live *history.State, now time.Time) (*Signer, error) {
	return k.amend(live, now, func(s *Signer) (bool, error) {
		s.private = nil
		return true, nil
	})
}

// Revoke is Signer with all that one key ever signed made void.
func (k *Keyring) Revoke(live *history.State, now time.Time, id string) (*Signer, error) {
	return k.amend(live, now, func(s *Signer) (bool, error) {
		key := s.key(id)
		if key == nil {
			return false, fault.New(fault.NotFound, "There is no key %.40q. See the ids with galley keys list.", id)
		}
		if key.RevokedAt != 0 {
			return false, nil
		}
		key.RevokedAt = now.UnixMilli()
		return true, nil
	})
}

// ReplaceRoot is Signer under a new root key, which makes every signature void.
func (k *Keyring) ReplaceRoot(live *history.State, now time.Time) (*Signer, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.prepare(secrets{Replaces: rootOf(live)}, live, now, func(s *Signer) (bool, error) {
		if old, err := ReadTrust(live, nil); err == nil { // consumers refuse a lower one than they have seen
			s.Sequence = old.Sequence
		}
		return true, nil
	})
}

// Resigned says what Resign did.
type Resigned struct {
	Signed int `json:"signed"`
	// Skipped are the files that were not as their key had signed them.
	Skipped []*snapshot.Problem `json:"skipped"`
}

// Resign signs with the current key all that another key of old has signed,
// revoked or not. It never vouches for a file that was changed or moved since.
func (s *Signing) Resign(old *Trust) (outcome Resigned, err error) {
	again := func(file, kind string, belongs func(payload jsontext.Value) error) {
		e, trouble := old.verify(s.state, file, kind)
		if trouble == nil || errors.Is(trouble, errRevoked) {
			trouble = belongs(e.Payload)
		}
		if trouble != nil {
			outcome.Skipped = append(outcome.Skipped, snapshot.ProblemIn(file, trouble))
		} else if e.KeyID != s.Current {
			outcome.Signed++
			err = errors.Join(err, s.put(file, kind, e.Payload))
		}
	}
	for r := range s.state.Files(PublicationsDir + "/") {
		again(r.Path, publicationType, pinAt(r.Path).matches)
	}
	if s.state.Latest(indexPath).Exists() {
		again(indexPath, indexType, func(jsontext.Value) error { return nil })
	}
	index, _ := old.readIndex(s.state) // reported above; it then lists no tree
	digests := index.digests()
	for r := range s.state.Files(TreesDir + "/") {
		again(r.Path, treeType, func(payload jsontext.Value) error {
			if Digest(payload) != digests[r.Path] {
				return errMisplaced
			}
			return nil
		})
	}
	return outcome, err
}
