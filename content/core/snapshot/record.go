package snapshot

import (
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/schema/value"
)

// Record is what Galley keeps about an entry that its file cannot say. An
// entry has one only if Galley created, moved or shelved it.
type Record struct {
	Collection string `json:"collection"`
	// Path is where the entry's file is or, while Offline, where it will go.
	Path string `json:"path"`
	// Offline is set while the entry has no file, only a draft or a place in the trash.
	Offline bool `json:"offline,omitzero"`
	// Slug and Locale are kept only where the path does not give them.
	Slug   string `json:"slug,omitzero"`
	Locale string `json:"locale,omitzero"`
	// Group is the translation group, if that is not the entry's own id.
	Group       string    `json:"translationGroup,omitzero"`
	Owner       string    `json:"owner,omitzero"`
	CreatedAt   time.Time `json:"createdAt,omitzero"`
	PublishedAt time.Time `json:"publishedAt,omitzero"`
	ScheduledAt time.Time `json:"scheduledAt,omitzero"`
	// Cleared are the fields that the draft of an Offline entry has had removed. No live file tells them.
	Cleared []string `json:"cleared,omitempty"`
	// FormerPaths are where the file was before, oldest first. Their slugs still resolve.
	FormerPaths []string `json:"formerPaths,omitempty"`
	// FormerURLs are where the page was published before, if the generator has no key for that.
	FormerURLs []string `json:"formerUrls,omitempty"`
}

// share changes no value. It lets go of the record's own copies of what others hold too, such as a file's path.
func (r *Record) share(path string) {
	if r.Path == path {
		r.Path = path
	}
	for _, text := range [...]*string{&r.Collection, &r.Locale, &r.Owner} {
		*text = value.SharedString([]byte(*text))
	}
}

// Sidecar is a kind of file under .galley that belongs to one entry.
type Sidecar struct{ dir, extension string }

// The sidecars. No generator takes a draft or a trashed entry for a page, since
// neither has a page's extension or starts with front matter.
var (
	Records = Sidecar{config.Dir + "/entries/", ".yaml"}
	Drafts  = Sidecar{config.Dir + "/drafts/", ".draft"}
	Trash   = Sidecar{config.Dir + "/trash/", ".trash"}
)

// shardLength is how many of an id's last characters name its folder.
const shardLength = 2

// Folder returns where the files of this kind are, with a final slash.
func (k Sidecar) Folder() string { return k.dir }

// Path returns the file for an entry.
func (k Sidecar) Path(id string) string {
	return k.dir + id[max(0, len(id)-shardLength):] + "/" + id + k.extension
}

// ID returns the entry that a file of this kind belongs to, or "".
func (k Sidecar) ID(file string) string {
	inside, isInside := strings.CutPrefix(file, k.dir)
	shard, name, _ := strings.Cut(inside, "/")
	id, isNamed := strings.CutSuffix(name, k.extension)
	if !isInside || !isNamed || len(shard) != shardLength || !strings.HasSuffix(id, shard) || strings.Contains(id, "/") {
		return ""
	}
	return id
}

// SidecarID returns the entry that a record, draft or trash file belongs to, or "".
func SidecarID(file string) string {
	for _, kind := range [...]Sidecar{Drafts, Records, Trash} {
		if id := kind.ID(file); id != "" {
			return id
		}
	}
	return ""
}

// Shelf holds the assets of bundles that are not on the site, under their own
// paths and with an extension that no generator copies.
const (
	Shelf          = config.Dir + "/drafts/files/"
	shelfExtension = ".draft"
)

// Shelved returns where an asset is kept while its page is not on the site.
func Shelved(file string) string { return Shelf + file + shelfExtension }

// Unshelved returns where a shelved asset belongs, and "" for any other file.
func Unshelved(file string) string {
	if !strings.HasPrefix(file, Shelf) || !strings.HasSuffix(file, shelfExtension) {
		return ""
	}
	return strings.TrimSuffix(file[len(Shelf):], shelfExtension)
}
