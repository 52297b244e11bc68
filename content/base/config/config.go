// Package config defines a site's settings file. It does no I/O.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/schema"
)

const (
	// Dir is the folder of everything that is Galley's and not the generator's.
	Dir = ".galley"
	// Path is where the settings are kept.
	Path = Dir + "/config.yaml"
	// CollectionsDir holds one file for each collection.
	CollectionsDir = Dir + "/schema/collections"
	// Format is the version of the layout on disk that this build reads and writes.
	Format = 1
)

// CollectionPath returns the path of a collection's definition.
func CollectionPath(slug string) string { return CollectionsDir + "/" + slug + ".yaml" }

// Config is the content of the settings file.
type Config struct {
	Format int `json:"format"`
	// Branch is the live branch.
	Branch string `json:"branch"`
	// Generator names the static site generator, such as "hugo", if it is known.
	Generator string         `json:"generator,omitzero"`
	Locales   schema.Locales `json:"locales"`
	Folders   Folders        `json:"folders"`
	Media     Media          `json:"media,omitzero"`
	// Buckets need not list the default one.
	Buckets    map[string]Bucket  `json:"buckets,omitzero"`
	Components Components         `json:"components,omitzero"`
	Roles      access.CustomRoles `json:"roles,omitzero"`
	// Files are globs of the site's own files that tools may reach. See [Config.Reaches].
	Files []string `json:"files,omitempty"`
	// Tools are the groups that /mcp lists; none means all.
	Tools []ToolGroup `json:"tools,omitempty"`
}

// Folders are slash-separated and start at the top of the repository.
type Folders struct {
	// Content is where new collections go. It alone may be ".", the top itself.
	Content    string `json:"content"`
	Data       string `json:"data"`
	Media      string `json:"media"`
	Documents  string `json:"documents"`
	Storage    string `json:"storage"`
	Components string `json:"components"`
	Pages      string `json:"pages"`
}

// Default returns the settings of a new site.
func Default(branch string) Config {
	return Config{
		Format:  Format,
		Branch:  branch,
		Locales: schema.Locales{Default: "en"},
		Folders: Folders{
			Content: "content", Data: "data", Media: "media",
			Documents: "documents", Storage: "storage", Components: "components", Pages: "pages",
		},
	}
}

// Check returns the first fault in the settings.
func (c Config) Check() error {
	switch {
	case c.Format > Format:
		return fmt.Errorf("this site is in format %d, and this build of Galley reads only up to %d: upgrade Galley", c.Format, Format)
	case c.Format < 1:
		return fmt.Errorf("format is missing or not valid: set format: %d", Format)
	case c.Branch == "":
		return errors.New("branch is missing: name the live branch, as in branch: main")
	}
	if err := c.Locales.Check(); err != nil {
		return fmt.Errorf("locales: %w", err)
	}
	if err := c.Roles.Check(); err != nil {
		return fmt.Errorf("roles: %w", err)
	}
	return cmp.Or(c.Folders.check(), c.Media.check(), c.checkBuckets(), c.Components.check(), c.checkFiles(), c.checkTools())
}

func (f Folders) check() error {
	for _, folder := range []struct{ setting, path string }{
		{"content", f.Content}, {"data", f.Data}, {"media", f.Media}, {"documents", f.Documents},
		{"storage", f.Storage}, {"components", f.Components}, {"pages", f.Pages},
	} {
		if folder.setting == "content" && folder.path == "." {
			continue
		}
		if err := checkFolder(folder.path); err != nil {
			return fmt.Errorf("folders.%s: %w; name a folder inside the repository, such as %[1]s", folder.setting, err)
		}
	}
	return nil
}

// ownNames are what Galley itself keeps in Dir.
var ownNames = []string{"config.yaml", "people.yaml", "schema", "entries", "media", "drafts", "trash", "published"}

func checkFolder(folder string) error {
	inside, underDir := strings.CutPrefix(folder, Dir+"/")
	if first, _, _ := strings.Cut(inside, "/"); underDir && slices.Contains(ownNames, schema.FoldName(first)) {
		return fmt.Errorf("the path %q is one of Galley's own", folder)
	}
	return schema.CheckFolder(inside)
}

// Media says how content refers to the files in the media folder.
type Media struct {
	// Prefix is what content writes before a file's name, if not the generator's own address for the folder.
	Prefix string `json:"prefix,omitzero"`
	// Relative makes entries spell the way from their own file instead.
	Relative bool  `json:"relative,omitzero"`
	MaxBytes int64 `json:"maxBytes,omitzero"`
}

func (m Media) check() error {
	if m.MaxBytes < 0 {
		return errors.New("media.maxBytes is negative: give the size limit of an upload in bytes")
	}
	return nil
}
