package console

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/web"
)

// request is one request for a page of the console. A page's data embeds it.
type request struct {
	client
	// View is for what describes the site, such as its schema. Content comes from tools.
	View *core.View
	w    http.ResponseWriter
	r    *http.Request
}

func (c *console) serveScreen(show func(*request) error) func(http.ResponseWriter, *http.Request, *access.Caller) error {
	return func(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
		view, err := c.Site.View(person, "")
		if err != nil {
			return err
		}
		v := &request{client{c, r.Context(), person}, view, w, r}
		if err := show(v); err != nil {
			return v.fail(err)
		}
		return nil
	}
}

func (v *request) render(template, title string, data any) error {
	return templates()[template].Render(v.w, web.Page{Title: title, Shell: v.shell(), Frames: v.frameOrigin(), Data: data})
}

func (v *request) fail(err error) error {
	failure := mcp.Explain(v.ctx, v.Site.Log, "GET "+v.r.URL.Path, v.forPeople(err, nil))
	if failure == nil {
		failure = &mcp.Failure{Code: fault.Internal, Message: "The server failed. Its log has the cause."}
	}
	status := failure.Code.Status()
	data := struct{ Title, Message string }{http.StatusText(status), failure.Message}
	return templates()["failure"].Render(v.w, web.Page{Title: data.Title, Status: status, Shell: v.shell(), Data: data})
}

func showNothing(*request) error {
	return fault.New(fault.NotFound, "The console has no page at this address.")
}

func showHome(v *request) error { //nolint:unparam // every screen has this signature
	home := base + "/content"
	if v.May("change_list") && core.Reviews(v.Person) {
		home = base + "/review"
	}
	http.Redirect(v.w, v.r, home, http.StatusFound)
	return nil
}

// Query returns a parameter of the page's address.
func (v *request) Query(name string) string { return v.r.URL.Query().Get(name) }

// With returns the page's address with one parameter changed, and back on its first page.
func (v *request) With(name, value string) string {
	query := v.r.URL.Query()
	query.Del("cursor")
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return (&url.URL{Path: v.r.URL.Path, RawPath: v.r.URL.RawPath, RawQuery: query.Encode()}).String()
}

// Pager links to the first page and to the one at a cursor. Either is "" where it makes no sense.
func (v *request) Pager(next string) (links struct{ First, Next string }) {
	if v.Query("cursor") != "" {
		links.First = v.With("cursor", "")
	}
	if next != "" {
		links.Next = v.With("cursor", next)
	}
	return links
}

func (v *request) paging() core.Paging { return core.Paging{Cursor: v.Query("cursor")} }

// perPage is the length of a list that the console pages itself.
const perPage = 50

// offset is the cursor of such a list.
func (v *request) offset() int {
	offset, _ := strconv.Atoi(v.Query("cursor")) // anything else is its start
	return max(offset, 0)
}

// pageOf returns the part of a list that the request asks for, and the cursor of the next, or "".
func pageOf[T any](v *request, all []T) (page []T, next string) {
	page = all[min(v.offset(), len(all)):]
	if len(page) > perPage {
		return page[:perPage], strconv.Itoa(v.offset() + perPage)
	}
	return page, ""
}

// Multilingual reports whether locales are worth showing.
func (v *request) Multilingual() bool { return len(v.View.Config.Locales.Others) > 0 }
