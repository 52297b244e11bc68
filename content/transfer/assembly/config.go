package assembly

import (
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
)

// Configure returns the edit that gives a site other settings, and keeps the
// comments and further keys of its file. No Tx may write that file.
func Configure(s *snapshot.Snapshot, settings *config.Config) (history.Edit, error) {
	text, err := snapshot.Text(s.State, s.State.Latest(config.Path))
	if err == nil {
		text, err = codec.Marshal(config.Path, text, settings)
	}
	return history.Edit{Path: config.Path, Data: []byte(text)}, err
}
