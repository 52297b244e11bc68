package server

import (
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/editorial/media"
)

// mediaPolicy lets a browser show a file, and run nothing that is in it.
const mediaPolicy = "sandbox allow-same-origin; default-src 'none'; img-src 'self' data:; media-src 'self'; style-src 'unsafe-inline'"

// serveMedia streams a file or a range of it. audience is who may cache it.
func serveMedia(w http.ResponseWriter, r *http.Request, f *media.File, audience string) error {
	stream, err := f.OpenToServe()
	if err != nil {
		return err
	}
	defer stream.Close()
	disposition := "attachment" // which does not keep an <img> from showing an SVG
	if kind, subtype, _ := strings.Cut(f.MimeType, "/"); kind == "audio" || kind == "video" || kind == "image" && subtype != "svg+xml" {
		disposition = "inline"
	}
	header := w.Header()
	header.Set("Content-Type", f.MimeType)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": f.Filename()}))
	header.Set("Content-Security-Policy", mediaPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("ETag", `"`+f.Version()+`"`)
	header.Set("Cache-Control", audience+", no-cache") // a name can come to mean other bytes
	if strings.Contains(r.Header.Get("Range"), ",") {  // each range could cost a pass over the file
		r.Header.Del("Range")
	}
	http.ServeContent(w, r, "", time.Time{}, stream)
	return nil
}
