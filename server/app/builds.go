package app

import (
	"net/http"
	"sync/atomic"

	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server/preview"
)

// BuildOptions say where changes are built and shown.
type BuildOptions struct {
	// Folder is as in [builds.Options].
	Folder string
	// Secrets are files of the server's that lie outside the state directory.
	Secrets []string
	Preview preview.Options
}

// building is the part of an App that builds changes.
type building struct {
	service *builds.Service
	// previews is nil unless the site is being served.
	previews atomic.Pointer[preview.Server]
}

func (a *App) addBuilds() (err error) {
	options := builds.Options{
		Folder: a.options.Review.Builds.Folder, Background: a.options.Watch, Secrets: a.options.Review.Builds.Secrets,
		PreviewURL: a.building.previewURL,
	}
	if config := a.Site.Dir().Config; config["galley.signingkey"] != "" {
		options.Secrets = append([]string{config.UserFile("galley.signingkey", "")}, options.Secrets...)
	}
	if syncer := a.review.syncer; syncer != nil {
		options.Finished = syncer.Revisit
	}
	a.building.service, err = builds.Open(a.Site, options)
	if err != nil {
		return err
	}
	service := a.building.service
	a.review.service.Builds = service
	a.Local = append(a.Local, tools.BuildSettings(service)...)
	a.jobs, a.closers = append(a.jobs, service.Run), append(a.closers, service.Close)
	return nil
}

// Builds returns the service that builds the site's changes.
func (a *App) Builds() *builds.Service { return a.building.service }

// servePreviews returns the handler for the requests to the server's own port that are not for it.
func (a *App) servePreviews(at Address) (func(*http.Request) http.Handler, error) {
	previews, err := preview.New(a.options.Review.Builds.Preview, preview.Console(at), a.building.service.Preview, a.Site.Log)
	if err != nil {
		return nil, err
	}
	a.building.previews.Store(previews)
	a.closers = append(a.closers, previews.Close)
	return func(r *http.Request) http.Handler {
		if previews.Claims(r) {
			return previews
		}
		return nil
	}, nil
}

func (b *building) previewURL(token string) string {
	if previews := b.previews.Load(); previews != nil {
		return previews.URL(token)
	}
	return ""
}

func (b *building) previewOrigin() string {
	if previews := b.previews.Load(); previews != nil {
		return previews.Origin()
	}
	return ""
}
