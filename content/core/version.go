package core

import (
	"encoding/hex"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/history"
)

// Versioned is the result of a write to a page or component.
type Versioned struct {
	Version string `json:"version"`
}

// VersionOf returns the version of a file: the commit that last changed it, and
// a hash of its bytes. A file that is not there has one too.
func (v *View) VersionOf(file string) string {
	r, commit := v.State.Latest(file), v.State.Head()
	if r != nil {
		commit = r.Commit.Hash
	}
	return hex.EncodeToString(commit[:6]) + "." + digestOf(r)
}

func digestOf(r *history.Revision) string {
	blob := r.Hash()
	return hex.EncodeToString(blob[:12])
}

// NewVersion is the Reply that gives a file's version after the write.
func NewVersion(file string) Reply[Versioned] {
	return func(v *View) (Versioned, error) { return Versioned{v.VersionOf(file)}, nil }
}

// CheckVersion returns a fault unless version was given out for the bytes that
// the file has. In a batch, that read before the batch will do, and any for a
// file that the batch has made. object names the file in the fault.
func (tx *Tx) CheckVersion(file, version, object string) error {
	tx.RelyOn(file)
	now, start := tx.State.Latest(file), tx.Start.State.Latest(file)
	if _, digest, _ := strings.Cut(version, "."); digest == digestOf(now) || digest == digestOf(start) || now.Exists() && !start.Exists() {
		return nil
	}
	return fault.New(fault.ModifiedSince, "%s has changed since version %.80s; read it again.", object, version)
}
