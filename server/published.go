package server

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/compose/storage"
	"github.com/galley-cms/galley/content/core"
)

// Published serves the live branch's signed trees, publications and public keys to anyone, on any origin.
func Published(site *core.Site) Route {
	return Route{Method: http.MethodGet, Path: "/" + publishing.PublicPrefix + "{file...}", Public: true,
		Handle: func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			state := site.Live().State.Committed()
			file := publishing.Public(state, r.PathValue("file"))
			if file == nil {
				return fault.New(fault.NotFound, "Nothing is published at this path. pages/index.json lists the pages that are.")
			}
			data, err := state.Read(file)
			if err != nil {
				return err
			}
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "no-cache") // a revocation must be seen at once
			w.Header().Set("ETag", strconv.Quote(file.Blob.String()))
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
			return nil
		}}
}

// Objects serves the signed URLs of storage, always as downloads, so that no object can act as a page of this origin.
func Objects(urls *storage.URLs) Route {
	return Route{Method: http.MethodGet, Path: storage.URLPath + "{bucket}/{name...}", Public: true,
		Handle: func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
			object := storage.Ref{In: storage.In{Bucket: r.PathValue("bucket")}, Name: r.PathValue("name")}
			blob, err := urls.Fetch(object, r.URL.Query())
			if err != nil {
				return err
			}
			defer blob.Close()
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(object.Name)}))
			w.Header().Set("Content-Length", strconv.FormatInt(blob.Size, 10))
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "private, no-store")
			_, _ = io.Copy(w, blob) // the length shows the client if this was cut short
			return nil
		}}
}
