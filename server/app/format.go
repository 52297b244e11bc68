package app

import (
	"github.com/galley-cms/galley/content"
	"github.com/galley-cms/galley/repo/gitdir"
)

// openKnown opens a site unless a newer Galley has left its mark there.
func openKnown(dir string, options content.Options) (*content.Site, error) {
	found, err := gitdir.Find(dir)
	if err == nil {
		err = content.CheckFormats(found, options.State, options.Branch)
	}
	if err != nil {
		return nil, err
	}
	return content.Open(dir, options)
}

// addFormat fails the health check once a newer format has arrived, since no tool answers then.
func (a *App) addFormat() error {
	a.checks = append(a.checks, func() error { return content.RequireFormat(a.Site.Live()) })
	return a.Site.MarkFormat()
}
