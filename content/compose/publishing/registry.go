package publishing

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/cloudflare/circl/sign/mldsa/mldsa65"
	"github.com/cloudflare/circl/sign/slhdsa"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/repo/history"
)

// Registry is the list of keys that the root signs.
type Registry struct {
	// Sequence rises by one with each version, so that consumers can refuse an older one.
	Sequence int    `json:"sequence"`
	Current  string `json:"current"`
	Keys     []Key  `json:"keys"`
}

// Key is one that signs trees and publications. Times are milliseconds since 1970.
type Key struct {
	KeyID        string `json:"keyId"`
	Alg          string `json:"alg"`
	Digest       string `json:"digest"`
	CreatedAt    int64  `json:"createdAt"`
	SupersededAt int64  `json:"supersededAt,omitzero"`
	RevokedAt    int64  `json:"revokedAt,omitzero"`
}

func (r *Registry) key(id string) *Key {
	if i := slices.IndexFunc(r.Keys, func(k Key) bool { return k.KeyID == id }); i >= 0 {
		return &r.Keys[i]
	}
	return nil
}

// PublicKey is the content of a key's file.
type PublicKey struct {
	KeyID     string `json:"keyId"`
	Alg       string `json:"alg"`
	PublicKey []byte `json:"publicKey"`
}

func digestOfKey(raw []byte) string { return fmt.Sprintf("%x", sha256.Sum256(raw)) }

func idOf(raw []byte) string { return digestOfKey(raw)[:16] }

func readKey(state *history.State, file string) (key PublicKey, _ error) {
	text, err := read(state, file)
	if err == nil {
		err = decode(text, &key)
	}
	return key, err
}

var errForged = errors.New("the signature does not match the content")

func openRegistry(text string, root []byte) (registry Registry, _ error) {
	key := slhdsa.PublicKey{ID: slhdsa.SHA2_128s}
	if err := key.UnmarshalBinary(root); err != nil {
		return registry, fmt.Errorf("the root key has %d bytes, and one of %s has 32", len(root), rootAlgorithm)
	}
	e, message, err := open(text, registryType, rootAlgorithm)
	switch {
	case err != nil:
		return registry, err
	case e.KeyID != idOf(root):
		return registry, fmt.Errorf("it is signed by the root key %.16q, and not by %s", e.KeyID, idOf(root))
	case !slhdsa.Verify(&key, slhdsa.NewMessage(message), e.Signature, nil):
		return registry, errForged
	}
	err = json.Unmarshal(e.Payload, &registry, json.RejectUnknownMembers(true))
	return registry, err
}

// Trust verifies files by a Registry that has itself been verified.
type Trust struct {
	Registry
	// public holds raw keys by id. Each is checked against its digest when used.
	public map[string][]byte
}

// ReadTrust verifies a branch's list of keys. Without a root key it takes the
// one on the branch, which shows damage but not who signed.
func ReadTrust(state *history.State, root []byte) (*Trust, error) {
	if root == nil {
		published, err := readKey(state, rootPath)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", rootPath, err)
		}
		root = published.PublicKey
	}
	text, err := read(state, registryPath)
	if err != nil {
		return nil, err
	}
	t := &Trust{public: map[string][]byte{}}
	t.Registry, err = openRegistry(text, root)
	if err != nil {
		return nil, err
	}
	for _, key := range t.Keys {
		if file, err := readKey(state, keyPath(key.KeyID)); err == nil && digestOfKey(file.PublicKey) == key.Digest {
			t.public[key.KeyID] = file.PublicKey
		}
	}
	return t, nil
}

var errRevoked = errors.New("it is signed by a key that has been revoked")

// verify returns the envelope in a file. With errRevoked, the signature is sound but void.
func (t *Trust) verify(state *history.State, file, kind string) (envelope, error) {
	text, err := read(state, file)
	if err != nil {
		return envelope{}, err
	}
	e, message, err := open(text, kind, keyAlgorithm)
	if err != nil {
		return e, err
	}
	listed := t.key(e.KeyID)
	var key mldsa65.PublicKey
	switch {
	case listed == nil || listed.Alg != e.Alg:
		return e, fmt.Errorf("it is signed by the key %.16q, which is not listed", e.KeyID)
	case digestOfKey(t.public[e.KeyID]) != listed.Digest || key.UnmarshalBinary(t.public[e.KeyID]) != nil:
		return e, fmt.Errorf("its key, %s, is missing or does not match its digest", keyPath(e.KeyID))
	case !mldsa65.Verify(&key, message, nil, e.Signature):
		return e, errForged
	case listed.RevokedAt != 0:
		return e, errRevoked
	}
	return e, nil
}

// VerifyPublication checks that a pinned publication is signed, and is the one named.
func (t *Trust) VerifyPublication(state *history.State, pin Pin) error {
	e, err := t.verify(state, pin.In(PublicationsDir), publicationType)
	if err == nil {
		err = pin.matches(e.Payload)
	}
	return err
}

func (p Pin) matches(publication jsontext.Value) error {
	var found Pin
	if json.Unmarshal(publication, &found) != nil || found != p {
		return errors.New("it holds another publication than its path says")
	}
	return nil
}

// IsVoid reports whether a publication has been signed, but no longer verifies.
func IsVoid(state *history.State, pin Pin) bool {
	if !state.Latest(pin.In(PublicationsDir)).Exists() {
		return false
	}
	trust, err := ReadTrust(state, nil)
	return err != nil || trust.VerifyPublication(state, pin) != nil
}

// IsTreeVoid is IsVoid for a page's tree, which must also be the one in the index.
func IsTreeVoid(state *history.State, page string) bool {
	trust, err := ReadTrust(state, nil)
	if err != nil {
		return true
	}
	index, indexErr := trust.readIndex(state)
	e, err := trust.verify(state, TreePath(page), treeType)
	return err != nil || indexErr != nil || index.digests()[TreePath(page)] != Digest(e.Payload)
}
