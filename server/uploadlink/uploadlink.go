// Package uploadlink is the page at which an agent's user hands over a file. The link is the only credential.
package uploadlink

import (
	"embed"
	"errors"
	"math"
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/sitewide/illustrate"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/web"
)

//go:embed page.html
var files embed.FS

var page = web.Parse(files, nil, "page.html")

type view struct {
	illustrate.Invitation
	Result  illustrate.Result
	Problem string
}

// Routes returns the page, and where it posts to.
func Routes(links *illustrate.Links) []server.Route {
	handle := func(w http.ResponseWriter, r *http.Request, _ *access.Caller) (err error) {
		var shown view
		status := http.StatusNotFound
		shown.Invitation, err = links.Invitation(r.PathValue("secret"))
		if err == nil && r.Method == http.MethodPost {
			status = http.StatusBadRequest
			shown.Result, err = receive(w, r, links)
		}
		if refusal, is := errors.AsType[*fault.Error](err); is {
			shown.Problem = refusal.Message
		} else if status = http.StatusOK; err != nil {
			return err
		}
		return page.Render(w, web.Page{Title: "Upload a file", Status: status, Data: shown})
	}
	const path = illustrate.LinkRoute + "{secret}"
	return []server.Route{
		{Method: http.MethodGet, Path: path, Public: true, Handle: handle},
		{Method: http.MethodPost, Path: path, Public: true, MaxBodyBytes: math.MaxInt64, Handle: handle}, // the site's own limit can change
	}
}

func receive(w http.ResponseWriter, r *http.Request, links *illustrate.Links) (illustrate.Result, error) {
	const inMemory = 1 << 20
	limit := media.MaxBytes(links.Site.Live())
	r.Body = http.MaxBytesReader(w, r.Body, limit+inMemory)
	if r.ParseMultipartForm(inMemory) != nil || len(r.MultipartForm.File["file"]) != 1 {
		return illustrate.Result{}, fault.New(fault.Validation, "Choose one file, of at most %d bytes.", limit)
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return illustrate.Result{}, err
	}
	defer file.Close()
	return links.Redeem(r.Context(), r.PathValue("secret"), header.Filename, file, header.Size)
}
