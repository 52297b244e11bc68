package publishing

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cloudflare/circl/sign/mldsa/mldsa65"
	"github.com/cloudflare/circl/sign/slhdsa"
	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/history"
)

// SecretsFile holds the private keys, in the state directory.
const SecretsFile = "signing-keys.json"

// keyLifetime is how long a key signs before the next takes over.
const keyLifetime = 90 * 24 * time.Hour

// Keyring holds a site's private keys. Its methods can take a third of a
// second, and must not be called by the writer.
type Keyring struct {
	StateDir string
	// Disk is nil for the real one.
	Disk disk.Disk
	mu   sync.Mutex
}

// secrets are saved before anything that they sign is committed.
type secrets struct {
	Root       []byte `json:"root"`
	RootPublic []byte `json:"rootPublic"`
	// Seed is that of the current key. Those of earlier keys are forgotten.
	Seed []byte `json:"seed"`
	// Registry is the newest that was signed, so that a branch cannot roll it back.
	Registry string            `json:"registry"`
	Public   map[string][]byte `json:"public"`
	// Replaces is the id of the root key that the owner has given up for this one.
	Replaces string `json:"replaces,omitzero"`
}

func (k *Keyring) load() (s secrets, _ error) {
	file := filepath.Join(k.StateDir, SecretsFile)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err == nil && json.Unmarshal(text, &s) != nil { // the parser's message may quote a secret
		err = fmt.Errorf("%s is damaged: restore it, or remove it and run `galley keys replace-root`", file)
	}
	return s, err
}

// Signer returns the current key, which it first makes or replaces if need be.
func (k *Keyring) Signer(live *history.State, now time.Time) (*Signer, error) {
	return k.amend(live, now, func(*Signer) (bool, error) { return false, nil })
}

// amend is Signer with a change to the list of keys. change reports whether it made one.
func (k *Keyring) amend(live *history.State, now time.Time, change func(*Signer) (bool, error)) (*Signer, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	s, err := k.load()
	if err != nil {
		return nil, err
	}
	if !s.owns(live) {
		return nil, fault.New(fault.NoRootKey, "This site is signed by a root key that its state directory does not hold. "+
			"Copy %s from the server that has it, or run `galley keys replace-root`, after which every consumer needs the new key.", SecretsFile)
	}
	return k.prepare(s, live, now, change)
}

// owns reports whether the branch has no root key yet, or one that these secrets answer for.
func (s *secrets) owns(live *history.State) bool {
	signer := rootOf(live)
	return signer == "" || s.Root != nil && signer == idOf(s.RootPublic) || signer == s.Replaces
}

// rootOf returns the id of the root key that a branch says it is signed by, or "".
func rootOf(state *history.State) string {
	var e envelope
	if text, err := read(state, registryPath); err == nil && decode(text, &e) == nil {
		return e.KeyID
	}
	key, _ := readKey(state, rootPath) // a site that has neither is not signed
	return key.KeyID
}

func (k *Keyring) prepare(s secrets, live *history.State, now time.Time, change func(*Signer) (bool, error)) (*Signer, error) {
	signer := &Signer{secrets: s}
	if err := signer.recall(live); err != nil {
		return nil, err
	}
	changed, err := change(signer)
	if err != nil {
		return nil, err
	}
	if current := signer.key(signer.Current); signer.private == nil || current.RevokedAt != 0 || now.Sub(time.UnixMilli(current.CreatedAt)) >= keyLifetime {
		signer.rotate(now)
	} else if !changed {
		return signer, nil
	}
	if err := signer.signRegistry(); err != nil {
		return nil, err
	}
	state := disk.NewPrivate(cmp.Or[disk.Disk](k.Disk, disk.OS{}), k.StateDir)
	return signer, statefile.Save(state, SecretsFile, signer.secrets)
}

// recall sets the signer up from its secrets, making a root if it has none. A
// newer list on the branch wins, so that restoring an old copy of the state
// directory undoes no revocation.
func (s *Signer) recall(live *history.State) (err error) {
	s.Trust = Trust{public: map[string][]byte{}}
	if s.secrets.Root == nil {
		public, private, err := slhdsa.GenerateKey(rand.Reader, slhdsa.SHA2_128s)
		s.secrets.Root, _ = private.MarshalBinary() // these fail only for a key that was not made
		s.secrets.RootPublic, _ = public.MarshalBinary()
		return err
	}
	s.Registry, err = openRegistry(s.secrets.Registry, s.secrets.RootPublic)
	if err != nil {
		return fmt.Errorf("the list of keys in %s: %w", SecretsFile, err)
	}
	maps.Copy(s.public, s.secrets.Public)
	if text, _ := read(live, registryPath); text != s.secrets.Registry {
		if newer, err := ReadTrust(live, s.secrets.RootPublic); err == nil && newer.Sequence > s.Sequence {
			s.Registry, s.secrets.Registry = newer.Registry, text
			maps.Copy(s.public, newer.public)
		}
	}
	if public, private := mldsa65.Scheme().DeriveKey(s.secrets.Seed); idOf(public.(*mldsa65.PublicKey).Bytes()) == s.Current {
		s.private = private.(*mldsa65.PrivateKey)
	}
	return nil
}

func (s *Signer) rotate(now time.Time) {
	var seed [mldsa65.SeedSize]byte
	rand.Read(seed[:])
	public, private := mldsa65.NewKeyFromSeed(&seed)
	if old := s.key(s.Current); old != nil {
		old.SupersededAt = now.UnixMilli()
	}
	raw := public.Bytes()
	s.Current, s.private, s.secrets.Seed = idOf(raw), private, seed[:]
	s.Keys = append(s.Keys, Key{KeyID: s.Current, Alg: keyAlgorithm, Digest: digestOfKey(raw), CreatedAt: now.UnixMilli()})
	s.public[s.Current] = raw
}

func (s *Signer) signRegistry() error {
	root := slhdsa.PrivateKey{ID: slhdsa.SHA2_128s}
	if err := root.UnmarshalBinary(s.secrets.Root); err != nil {
		return fmt.Errorf("the root key in %s: %w", SecretsFile, err)
	}
	s.Sequence++
	payload, err := json.Marshal(s.Registry)
	if err != nil {
		return err
	}
	s.secrets.Public = s.public
	s.secrets.Registry, err = envelope{Alg: rootAlgorithm, KeyID: idOf(s.secrets.RootPublic), Type: registryType, Payload: payload}.
		seal(func(message []byte) ([]byte, error) {
			return slhdsa.SignRandomized(&root, rand.Reader, slhdsa.NewMessage(message), nil)
		})
	return err
}

// Ready is a Signer that was asked for ahead of a write, or why there is none.
type Ready struct {
	signer *Signer
	err    error
}

// Ready makes the keys ready for a write by the caller of v, unless that will be reviewed.
func (k *Keyring) Ready(v *core.View) (ready Ready) {
	if !v.Site.WritesDirectly(v.Caller) || v.Change != nil || v.Site.RequireWriter() != nil {
		return Ready{err: fault.New(fault.Busy, "Where your writes go has just changed. Call the tool again.")}
	}
	ready.signer, ready.err = k.Signer(v.Main.State, v.Site.Now())
	return ready
}

// Waits reports whether a write goes to a change, where nothing is signed.
func Waits(tx *core.Tx) bool { return tx.Change != nil || !tx.Site.WritesDirectly(tx.Caller) }

// Begin starts signing in a write to the live branch.
func (r Ready) Begin(tx *core.Tx) (*Signing, error) {
	if r.err != nil {
		return nil, r.err
	}
	return r.signer.Begin(tx.State, tx)
}

// CanSign reports whether Begin has a key.
func (r Ready) CanSign() bool { return r.signer != nil && r.err == nil }
