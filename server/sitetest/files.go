package sitetest

import (
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
)

// ListFiles commits these globs as the site's own files that tools may reach.
func (s *Site) ListFiles(globs ...string) *Site {
	s.T.Helper()
	settings := s.App.Site.Live().Config
	settings.Files = globs
	text, err := codec.Marshal(config.Path, s.Read(config.Path), &settings)
	if err != nil {
		s.T.Fatal(err)
	}
	if text == s.Read(config.Path) {
		return s
	}
	s.Commit("List the files for tools", config.Path, text)
	s.Settle()
	return s
}
