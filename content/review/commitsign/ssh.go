package commitsign

import (
	"crypto/rand"
	"crypto/sha512"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"
)

// The constants of OpenSSH's PROTOCOL.sshsig, with the namespace that Git signs in.
const (
	sshMagic     = "SSHSIG"
	sshVersion   = 1
	sshNamespace = "git"
	sshHash      = "sha512"
)

func sshSigner(pemKey, passphrase []byte) (Signer, error) {
	key, err := ssh.ParsePrivateKey(pemKey)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		if len(passphrase) == 0 {
			return nil, ErrNeedsPassphrase
		}
		key, err = ssh.ParsePrivateKeyWithPassphrase(pemKey, passphrase)
	}
	if errors.Is(err, x509.IncorrectPasswordError) {
		return nil, ErrWrongPassphrase
	}
	signer, usable := key.(ssh.AlgorithmSigner)
	if !usable {
		return nil, fmt.Errorf("it is not an Ed25519, ECDSA or RSA key held in the file itself: %w", err)
	}
	algorithm := key.PublicKey().Type()
	if algorithm == ssh.KeyAlgoRSA { // Its default is SHA-1, which SSHSIG forbids.
		algorithm = ssh.KeyAlgoRSASHA512
	}
	return func(commit []byte) (string, error) {
		digest := sha512.Sum512(commit)
		signature, err := signer.SignWithAlgorithm(rand.Reader, append([]byte(sshMagic), ssh.Marshal(struct {
			Namespace, Reserved, Hash string
			Digest                    []byte
		}{sshNamespace, "", sshHash, digest[:]})...), algorithm)
		if err != nil {
			return "", err
		}
		blob := append([]byte(sshMagic), ssh.Marshal(struct {
			Version                   uint32
			PublicKey                 []byte
			Namespace, Reserved, Hash string
			Signature                 []byte
		}{sshVersion, key.PublicKey().Marshal(), sshNamespace, "", sshHash, ssh.Marshal(signature)})...)
		return string(pem.EncodeToMemory(&pem.Block{Type: "SSH SIGNATURE", Bytes: blob})), nil
	}, nil
}
