package builds

import (
	"crypto/subtle"
	"encoding/hex"
	"strconv"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/review/builds/built"
)

// Side is one of the two builds that a result compares.
type Side string

// The sides.
const (
	Before Side = "before"
	After  Side = "after"
)

// Preview is a built site that whoever has its token may see.
type Preview struct {
	Side   Side
	Output *built.Output
	// Other is the build that it was compared with, or nil.
	Other *built.Output
	Store built.Store
}

// TokenLength is the length of a preview's token, which is fit to be part of a host name.
const TokenLength = 32

// token stays the same for all builds of a slot, so that a link in a pull request shows the newest.
func (s *Service) token(at slot, side Side) string {
	code, err := s.site.Seal("preview.key", string(at.Change), at.Draft, strconv.FormatBool(at.Merge), string(side))
	if err != nil {
		s.site.Log.Error("could not make a preview's address", "error", err)
		return ""
	}
	return hex.EncodeToString(code)[:TokenLength]
}

// previewURL returns the address of the top of an output, or "".
func (s *Service) previewURL(at slot, side Side, key string) string {
	if key == "" || s.options.PreviewURL == nil {
		return ""
	}
	o, token := s.builder.output(key), s.token(at, side)
	if o == nil || token == "" {
		return ""
	}
	root := s.options.PreviewURL(token)
	if root == "" {
		return ""
	}
	return root + generator.Escaped(o.Base.Path)
}

// Preview returns the newest build that has a token, or nil. There is none once its change or draft has ended.
func (s *Service) Preview(token string) *Preview {
	s.mu.Lock()
	records := s.results.all()
	s.mu.Unlock()
	for _, r := range records {
		for side, keys := range map[Side][2]string{Before: {r.Before, r.After}, After: {r.After, r.Before}} {
			isIts := len(token) == TokenLength && subtle.ConstantTimeCompare([]byte(token), []byte(s.token(r.Slot, side))) == 1
			if !isIts || !s.isWanted(r.Slot) {
				continue
			}
			shown, other := s.builder.output(keys[0]), s.builder.output(keys[1])
			if shown == nil {
				continue
			}
			p := &Preview{Side: side, Output: &shown.Output, Store: s.builder.store}
			if other != nil {
				p.Other = &other.Output
			}
			return p
		}
	}
	return nil
}
