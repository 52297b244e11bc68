package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/galley-cms/galley/content/review/forge"
)

// MAC is HMAC-SHA256.
func MAC(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}

// HubWebhooks verifies the signature that GitHub, Gitea and Forgejo all send.
type HubWebhooks struct{}

// VerifyWebhook implements forge.Forge.
func (HubWebhooks) VerifyWebhook(header http.Header, body []byte, secret string) error {
	want := "sha256=" + hex.EncodeToString(MAC([]byte(secret), body))
	if !hmac.Equal([]byte(header.Get("X-Hub-Signature-256")), []byte(want)) {
		return forge.ErrWebhook
	}
	return nil
}
