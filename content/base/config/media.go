package config

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
)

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

// MediaPrefix returns what content writes before a media file's name. It ends in a slash.
func (c Config) MediaPrefix() string {
	return strings.TrimSuffix(cmp.Or(c.Media.Prefix, c.mediaAddress()), "/") + "/"
}

// mediaAddress is the address that the site's generator gives the media folder.
func (c Config) mediaAddress() string {
	folder := "/" + c.Folders.Media + "/"
	if c.Generator != "jekyll" { // which copies every folder under its own name
		for _, root := range [...]string{"/static/", "/public/"} {
			if _, inside, found := strings.Cut(folder, root); found {
				return "/" + inside
			}
		}
	}
	if slices.Contains([]string{"hugo", "zola", "astro", "docusaurus"}, c.Generator) { // the root has another name
		return "/" + path.Base(c.Folders.Media)
	}
	return "/" + strings.TrimPrefix(c.Folders.Media, c.Folders.Content+"/")
}
