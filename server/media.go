package server

import (
	"cmp"
	"errors"
	"math"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/media/usage"
)

// MediaRoutes returns the routes that carry the bytes of media files.
func MediaRoutes(site *core.Site, uploads *media.Uploads) []Route {
	m := mediaEndpoints{site, uploads}
	routes := []Route{ // uploads are bounded by the site's own limit, which can change
		{Method: http.MethodPost, Path: apiBase + "/media", MaxBodyBytes: math.MaxInt64, Handle: m.uploadForm},
		{Method: http.MethodPut, Path: apiBase + "/media/{id}/upload", MaxBodyBytes: math.MaxInt64, Handle: m.receive},
	}
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		routes = append(routes,
			Route{Method: method, Path: apiBase + media.FileRoute + "{key...}", Public: true, Handle: m.servePublic},
			Route{Method: method, Path: apiBase + "/media/asset/{id}/{filename}", Handle: m.serveOwnView})
	}
	return routes
}

type mediaEndpoints struct {
	site    *core.Site
	uploads *media.Uploads
}

// servePublic serves only what is committed on the live branch, and not what is there for unpublished pages alone.
func (m mediaEndpoints) servePublic(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	committed := m.site.Committed()
	f := media.WithKey(committed, r.PathValue("key"))
	if f == nil || usage.IsUnpublished(committed, f, m.site.Now()) {
		return fault.New(fault.NotFound, "There is no such file on the live site.")
	}
	return serveMedia(w, r, f, "public")
}

// serveOwnView also serves what is on the caller's change.
func (m mediaEndpoints) serveOwnView(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
	if err := cmp.Or(caller.RequireScope(access.MediaRead), caller.RequireRole(access.Subscriber, "read media")); err != nil {
		return err
	}
	v, err := m.site.View(caller, r.URL.Query().Get("change"))
	if err != nil {
		return err
	}
	f, err := media.Need(v.Snapshot, r.PathValue("id"))
	if err != nil {
		return err
	}
	return serveMedia(w, r, f, "private")
}

type received struct {
	Uploaded bool  `json:"uploaded"`
	Size     int64 `json:"size"`
}

func (m mediaEndpoints) receive(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
	size, err := m.uploads.Receive(caller, r.PathValue("id"), r.Body)
	if err != nil {
		return err
	}
	return sendData(w, http.StatusOK, received{true, size})
}

// formMemory is how much of a form is held in memory, and the room for its other fields.
const formMemory = 1 << 20

type uploaded struct {
	media.Result `json:",embed"`
	Change       *core.Change `json:"change,omitzero"`
}

// uploadForm is media_upload for a multipart form.
func (m mediaEndpoints) uploadForm(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
	if err := media.MayUpload(caller); err != nil {
		return err
	}
	r.Body = http.MaxBytesReader(w, r.Body, media.MaxBytes(m.site.Live())+formMemory)
	err := r.ParseMultipartForm(formMemory) // net/http removes the files that it spills to
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	}
	if err != nil || len(r.MultipartForm.File["file"]) != 1 {
		return fault.New(fault.Validation, "Send multipart/form-data with one part named file, or JSON to /api/tools/media_upload.")
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return err
	}
	defer file.Close()
	request := core.Request{Caller: caller, Tool: "media_upload", Change: r.FormValue("change"), Message: r.FormValue("message")}
	v, err := m.site.View(caller, request.Change)
	if err != nil {
		return err
	}
	description := media.Description{Filename: header.Filename, ContentType: header.Header.Get("Content-Type"), Alt: r.FormValue("alt"), Caption: r.FormValue("caption")}
	upload, err := media.Prepare(r.Context(), v, description, file, header.Size)
	if err != nil {
		return err
	}
	result, change, err := core.Write(r.Context(), m.site, request, func(tx *core.Tx) (core.Reply[media.Result], error) { return media.Commit(tx, upload) })
	if err != nil {
		return err
	}
	if result.Deduplicated {
		return sendData(w, http.StatusOK, uploaded{result, change})
	}
	return sendData(w, http.StatusCreated, uploaded{result, change})
}

// sendData replies in the REST envelope.
func sendData[T any](w http.ResponseWriter, status int, data T) error {
	body, err := json.Marshal(struct {
		Success bool `json:"success"`
		Data    T    `json:"data"`
	}{true, data})
	if err == nil {
		send(w, status, body)
	}
	return err
}
