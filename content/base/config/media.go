package config

import "errors"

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
