// Package commitsign signs commits with an SSH or OpenPGP key, as Git does but
// without running a program.
package commitsign

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// maxKeyFile is far more than any key takes.
const maxKeyFile = 1 << 20

// The ways in which a key can stay locked.
var (
	ErrNeedsPassphrase = errors.New("the key is locked: give its passphrase")
	ErrWrongPassphrase = errors.New("the passphrase does not unlock the key")
)

// Signer returns the armoured signature of a commit, and fits history.Note.Sign.
// It is safe for concurrent use.
type Signer func(commit []byte) (string, error)

// Load reads a private key: SSH as ssh-keygen writes it, or OpenPGP as
// `gpg --export-secret-keys` does, with or without armour. The passphrase is
// ignored if the key has none.
func Load(path, passphrase string) (Signer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("signing key: %w", err)
	}
	defer file.Close()
	key, err := io.ReadAll(io.LimitReader(file, maxKeyFile))
	if err != nil {
		return nil, fmt.Errorf("signing key: %w", err)
	}
	signer, err := parse(bytes.TrimPrefix(key, []byte("\ufeff")), []byte(passphrase))
	if err != nil {
		return nil, fmt.Errorf("signing key %s: %w", path, err)
	}
	return signer, nil
}

func parse(key, passphrase []byte) (Signer, error) {
	switch {
	case bytes.Contains(key, []byte("-----BEGIN PGP ")):
		return openPGPSigner(key, passphrase, true)
	case bytes.Contains(key, []byte("PRIVATE KEY-----")):
		return sshSigner(key, passphrase)
	case isOpenPGPPacket(key):
		return openPGPSigner(key, passphrase, false)
	}
	return nil, errors.New("it is not a private key: give an SSH key (not its .pub file), or the output of `gpg --export-secret-keys`")
}
