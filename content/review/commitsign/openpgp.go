package commitsign

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
)

// isOpenPGPPacket checks the one bit that starts every packet and no ASCII text.
func isOpenPGPPacket(data []byte) bool { return len(data) > 0 && data[0]&0x80 != 0 }

func openPGPSigner(data, passphrase []byte, armoured bool) (Signer, error) {
	read := openpgp.ReadKeyRing
	if armoured {
		read = openpgp.ReadArmoredKeyRing
	}
	ring, err := read(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is not an OpenPGP key: %w", err)
	}
	if len(ring) != 1 {
		return nil, fmt.Errorf("it holds %d keys: export only the one to sign with", len(ring))
	}
	key, found := ring[0].SigningKey(time.Now())
	switch {
	case !found:
		return nil, errors.New("it has expired, is revoked, or is not for signing")
	case key.PrivateKey == nil || key.PrivateKey.Dummy():
		return nil, errors.New("it lacks the secret part: export it with `gpg --export-secret-keys`")
	case key.PrivateKey.Encrypted && len(passphrase) == 0:
		return nil, ErrNeedsPassphrase
	case key.PrivateKey.Decrypt(passphrase) != nil:
		return nil, ErrWrongPassphrase
	}
	return func(commit []byte) (string, error) {
		var signature strings.Builder
		if err := openpgp.ArmoredDetachSign(&signature, ring[0], bytes.NewReader(commit), nil); err != nil {
			return "", err
		}
		return signature.String() + "\n", nil
	}, nil
}
