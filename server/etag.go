package server

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"
)

// sendRead answers a GET, with 304 if the client has that very body. The tag is
// a hash of what this caller is sent, so it tells nothing of what they may not
// read, and holds across restarts, clones and commits to other things.
func sendRead(w http.ResponseWriter, r *http.Request, body []byte) {
	const tagBytes = 18
	sum := sha256.Sum256(body)
	tag := `"` + base64.RawURLEncoding.EncodeToString(sum[:tagBytes]) + `"`
	header := w.Header()
	header["Etag"] = []string{tag}
	header["Cache-Control"] = []string{"private, no-cache"}
	if hasTag(r.Header["If-None-Match"], tag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	send(w, http.StatusOK, body)
}

// hasTag compares weakly, since a proxy that compresses a reply weakens its tag.
func hasTag(lists []string, tag string) bool {
	for _, list := range lists {
		for listed := range strings.SplitSeq(list, ",") {
			listed = strings.TrimSpace(listed)
			if listed == "*" || strings.TrimPrefix(listed, "W/") == tag {
				return true
			}
		}
	}
	return false
}
