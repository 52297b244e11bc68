package console

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/server/web"
)

const (
	filePath      = base + "/file"
	thumbnailPath = base + "/thumbnail"
	// thumbnailSide fills a tile on a screen of twice the usual density.
	thumbnailSide = 400
)

// fileURL returns the address of a media file, by its id or by how content names it.
func fileURL(name, change string) string {
	query := url.Values{"src": {name}}
	if change != "" {
		query.Set("change", change)
	}
	return filePath + "?" + query.Encode()
}

// fileInEntryURL is fileURL for a name that may be relative to an entry's file.
func fileInEntryURL(name, entry string) string {
	if entry == "" {
		return fileURL(name, "")
	}
	return filePath + "?" + url.Values{"src": {name}, "entry": {entry}}.Encode()
}

func (c *console) serveFile(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	query := r.URL.Query()
	name := query.Get("src")
	view, err := c.Site.View(person, query.Get("change"))
	if err != nil {
		return err
	}
	if e := readableEntry(view, query.Get("entry")); e != nil && !path.IsAbs(name) {
		image, mimeType, err := media.OpenImageBeside(view, e, name)
		if err != nil {
			return err
		}
		if image != nil {
			return serveImage(w, image, mimeType)
		}
		name = inLibraryFrom(view, e, name)
	}
	r.SetPathValue("id", name)
	return c.File.Handle(w, r, person)
}

// inLibraryFrom returns the id of the library's file that a path leads to from an entry, or else name as it is.
func inLibraryFrom(v *core.View, e *snapshot.Entry, name string) string {
	if f := media.Find(v.Snapshot, path.Join(path.Dir(e.Path), media.PathIn(name))); f != nil && !path.IsAbs(name) {
		return f.ID
	}
	return name
}

func readableEntry(v *core.View, id string) *snapshot.Entry {
	e := v.Entry(id)
	if e == nil || !v.SeesDrafts() {
		return nil
	}
	e, _ = entries.Find(v, entries.Target{Collection: e.Collection, ID: id}) // nil if it is refused
	return e
}

func serveImage(w http.ResponseWriter, image io.ReadCloser, mimeType string) error {
	defer image.Close()
	web.Secure(w.Header(), "sandbox; default-src 'none'; style-src 'unsafe-inline'") // an SVG may hold script
	w.Header().Set("Content-Type", mimeType)
	_, err := io.Copy(w, image)
	return err
}

// thumbnailURL names the file's version, so that a browser may keep the picture for good.
func thumbnailURL(f *media.File) string {
	return thumbnailPath + "?" + url.Values{"src": {f.ID}, "v": {f.Version()}}.Encode()
}

// serveThumbnail sends a small copy of an image of the library, or else the file itself.
func (c *console) serveThumbnail(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	view, err := c.Site.View(person, "")
	if err != nil {
		return err
	}
	f := media.Find(view.Snapshot, r.URL.Query().Get("src"))
	if f == nil || !(client{c, r.Context(), person}).May("media_get") {
		return c.serveFile(w, r, person)
	}
	small, err := f.Thumbnail(r.Context(), thumbnailSide)
	if err != nil || small == nil {
		return c.serveFile(w, r, person) // which says what is wrong, if anything is
	}
	web.Secure(w.Header(), "default-src 'none'")
	if r.URL.Query().Get("v") == f.Version() {
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(small))
	return nil
}
