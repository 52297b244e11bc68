// Package builds runs the site's own generator on the live branch with a change in it, and says what that does to the built site.
package builds

import (
	"github.com/galley-cms/galley/content/core"
)

// Subject is a version of the site to build.
type Subject struct {
	// View is that of a change. Its caller decides how much of the result is shown.
	View *core.View
	// Publish, if set, makes the further edits that submitting the change would. They are never committed.
	Publish func(*core.Tx) error
}
