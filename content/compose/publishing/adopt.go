package publishing

import (
	"errors"
	"path"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/history"
)

// HasRoot reports whether a branch has a root key.
func HasRoot(state *history.State) bool { return rootOf(state) != "" }

// Adopt signs what another site has published, which tx shows, with the keys
// of the site whose live branch is own, and drops the other's keys. What was
// not as that site had signed it stays unsigned, and is listed.
func (k *Keyring) Adopt(tx *core.Tx, own *history.State, now time.Time) (Resigned, error) {
	old, err := ReadTrust(tx.State, nil)
	if err != nil {
		return Resigned{}, err
	}
	for _, key := range old.Keys {
		if key.RevokedAt != 0 {
			delete(old.public, key.KeyID) // so that what it signed stays void
		}
	}
	signer, err := k.Signer(own, now)
	if err != nil {
		return Resigned{}, err
	}
	for r := range tx.State.Files(config.PublishedDir + "/keys/public/") {
		if id := strings.TrimSuffix(path.Base(r.Path), ".json"); signer.public[id] == nil {
			err = errors.Join(err, tx.Remove(r.Path))
		}
	}
	if err != nil {
		return Resigned{}, err
	}
	signing, err := signer.Begin(tx.State, tx)
	if err != nil {
		return Resigned{}, err
	}
	return signing.Resign(old)
}
