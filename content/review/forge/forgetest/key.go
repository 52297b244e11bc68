package forgetest

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/galley-cms/galley/repo/history"
)

var botKey = sync.OnceValues(func() (*openpgp.Entity, error) {
	return openpgp.NewEntity(Bot, "", emailOf(Bot), &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
})

// SigningKey registers an OpenPGP key with the Bot's account. It returns the
// file of the private key, and the committer whose signatures the host accepts.
func (h *Host) SigningKey() (keyFile string, committer history.Identity) {
	h.t.Helper()
	key, err := botKey()
	must(h.t, err)
	h.trust(h.armoured(openpgp.PublicKeyType, key.Serialize))
	private := h.armoured(openpgp.PrivateKeyType, func(w io.Writer) error { return key.SerializePrivateWithoutSigning(w, nil) })
	keyFile = filepath.Join(h.t.TempDir(), "key.asc")
	must(h.t, os.WriteFile(keyFile, []byte(private), 0o600))
	return keyFile, history.Identity{Name: Bot, Email: emailOf(Bot)}
}

func (h *Host) armoured(kind string, serialize func(io.Writer) error) string {
	var text strings.Builder
	w, err := armor.Encode(&text, kind, nil)
	must(h.t, err)
	must(h.t, serialize(w))
	must(h.t, w.Close())
	return text.String()
}
