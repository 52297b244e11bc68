package console

import (
	"path"

	"github.com/galley-cms/galley/content/editorial/sitefiles"
)

// Unread returns the data file or folder of that name if none of the generator's templates or settings mentions it, and else "".
func (v *request) Unread(name string) string {
	if !sitefiles.IsUnread(v.View.Snapshot, name) {
		return ""
	}
	return path.Join(v.View.Config.Folders.Data, name)
}
