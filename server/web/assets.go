package web

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"html/template"
	"io/fs"
	"net/http"
	"sync"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server"
)

//go:embed assets
var assets embed.FS

const assetBase = "/admin/assets/"

// version is in the URL of every asset. It is one for all of them, so that
// scripts can import each other by relative paths and still be cached for good.
var version = sync.OnceValue(func() string {
	sum := sha256.New()
	names, _ := fs.Glob(assets, "assets/*") // the pattern is valid
	for _, name := range names {
		data, _ := assets.ReadFile(name) // it was just listed
		sum.Write(data)
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
})

func assetURL(name string) string { return assetBase + version() + "/" + name }

func icon(name string) template.HTML {
	return template.HTML(`<svg class="icon" aria-hidden="true"><use href="` + assetURL("icons.svg") + "#" + template.HTMLEscapeString(name) + `"/></svg>`)
}

// Assets returns the route that serves stylesheets, scripts and icons.
func Assets() server.Route {
	return server.Route{Method: http.MethodGet, Path: assetBase + "{version}/{name}", Public: true, Handle: serveAsset}
}

func serveAsset(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	name := "assets/" + r.PathValue("name")
	if _, err := fs.Stat(assets, name); err != nil {
		return fault.New(fault.NotFound, "There is no such asset. Load the page again.")
	}
	caching := "public, max-age=31536000, immutable"
	if r.PathValue("version") != version() { // a page from before an upgrade
		caching = "no-cache"
	}
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("ETag", `"`+version()+`"`)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeFileFS(w, r, assets, name)
	return nil
}
