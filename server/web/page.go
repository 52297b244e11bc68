// Package web renders Galley's HTML pages: one layout, its assets, and the
// headers that keep a page from running or loading anything else.
package web

import (
	"cmp"
	_ "embed"
	"html/template"
	"io/fs"
	"net/http"

	"github.com/galley-cms/galley/mcp/buffers"
)

//go:embed layout.html
var layout string

// Template is the layout with one page's content.
type Template struct{ parsed *template.Template }

// Parse reads the files that match the patterns. They must define "content",
// which is given the Page's Data. Templates can call "asset" for the URL of an
// asset, "icon" for an icon by name, and funcs, which may be nil. Parse panics
// on a bad template.
func Parse(files fs.FS, funcs template.FuncMap, patterns ...string) *Template {
	base := template.New("layout").Funcs(template.FuncMap{"asset": assetURL, "icon": icon}).Funcs(funcs)
	return &Template{template.Must(template.Must(base.Parse(layout)).ParseFS(files, patterns...))}
}

// Page is one showing of a Template.
type Page struct {
	Title string
	// Status defaults to 200.
	Status int
	// Shell is the console's navigation. Without it the content stands alone on
	// a card, as suits a visitor who is not signed in.
	Shell *Shell
	// FormTargets are URLs elsewhere that a form on the page may be redirected to.
	FormTargets []string
	// Frames is an origin besides the console's that the page may show in a frame, or "". Its host may begin with "*.".
	Frames string
	Data   any
}

// Shell is what surrounds a page of the console.
type Shell struct {
	Site, Person, Role string
	// PersonID keeps one person's unsaved text from another who uses the same browser.
	PersonID string
	Sections []Section
	// Account is the person's own page, and SignOut takes a form's post.
	Account, SignOut string
}

// Section is a group of links in the navigation.
type Section struct {
	Label string
	Links []Link
}

// Link leads to a page. A Count other than zero is shown beside it.
type Link struct {
	Label, URL, Icon string
	Count            int
	Current          bool
}

// Render sends the page. If it fails, nothing was sent.
func (t *Template) Render(w http.ResponseWriter, page Page) error {
	body := buffers.Get()
	defer buffers.Put(body)
	if err := t.parsed.Execute(body, page); err != nil {
		return err
	}
	Secure(w.Header(), withFrames(pagePolicy(page.FormTargets), page.Frames))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(page.Status, http.StatusOK))
	_, _ = w.Write(body.Bytes()) // fails only if the client has left
	return nil
}
