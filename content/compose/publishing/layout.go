// Package publishing signs what consumers read, in GenoaCMS's formats: page
// trees and publications under an ML-DSA-65 key, and the list of those keys
// under an SLH-DSA root. What is made under review waits, unsigned, until it
// has reached the live branch.
package publishing

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// PublicPrefix stands for [config.PublishedDir] in URLs and in the default bucket.
const PublicPrefix = ".genoacms/"

// The folders of signed and of waiting files.
const (
	TreesDir               = config.PublishedDir + "/pages/readables"
	PublicationsDir        = config.PublishedDir + "/components/public"
	PendingDir             = config.PublishedDir + "/pending"
	PendingTreesDir        = PendingDir + "/pages"
	PendingPublicationsDir = PendingDir + "/components"
)

const (
	indexPath    = config.PublishedDir + "/pages/index.json"
	registryPath = config.PublishedDir + "/keys/public.json"
	rootPath     = config.PublishedDir + "/keys/root.json"
)

func keyPath(id string) string { return config.PublishedDir + "/keys/public/" + id + ".json" }

// TreePath is where a page's signed tree is.
func TreePath(page string) string { return TreesDir + "/" + Stem(page) }

// Pin names one publication of a component.
type Pin struct {
	UID           string `json:"uid"`
	PublicationID string `json:"publicationId"`
}

// In returns the publication's path in PublicationsDir or PendingPublicationsDir.
func (p Pin) In(folder string) string { return folder + "/" + p.UID + "/" + p.PublicationID + ".json" }

var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,99}$`)

// Stem returns a file name for a page that is safe on every system, and is no
// other page's whatever the case.
func Stem(page string) string {
	if plainName.MatchString(page) && schema.CheckFolder(page) == nil {
		return page
	}
	return HashedStem(page)
}

// HashedStem is the Stem of a name that cannot be its own.
func HashedStem(page string) string {
	sum := sha256.Sum256([]byte(page))
	return schema.Slugify(page) + "~" + hex.EncodeToString(sum[:8])
}

// PublicName returns the name by which consumers know a file, or "" if they may not see it.
func PublicName(file string) string {
	inside, isPublished := strings.CutPrefix(file, config.PublishedDir+"/")
	if !isPublished || strings.HasPrefix(file, PendingDir+"/") {
		return ""
	}
	return PublicPrefix + inside
}

// Public returns the file at a path below PublicPrefix, or nil. A tree goes by
// its page's name as well as by that of its file.
func Public(state *history.State, inside string) *history.Revision {
	file := config.PublishedDir + "/" + inside
	if page, isTree := strings.CutPrefix(file, TreesDir+"/"); isTree && state.Latest(TreePath(page)).Exists() {
		file = TreePath(page)
	}
	if r := state.Latest(file); r.Exists() && PublicName(file) != "" {
		return r
	}
	return nil
}
