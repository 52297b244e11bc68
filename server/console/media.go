package console

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/media/usage"
)

const filePath = base + "/file"

// fileURL returns the address of a media file, by its id or by how content names it.
func fileURL(name, change string) string {
	query := url.Values{"src": {name}}
	if change != "" {
		query.Set("change", change)
	}
	return filePath + "?" + query.Encode()
}

func (c *console) serveFile(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	r.SetPathValue("id", r.URL.Query().Get("src"))
	return c.File.Handle(w, r, person)
}

type mediaItem struct{ media.Item }

// Kind is the first half of the file's type.
func (m mediaItem) Kind() string {
	kind, _, _ := strings.Cut(m.MimeType, "/")
	return kind
}

// Description is the alt text, or "".
func (m mediaItem) Description() string { return text(m.Alt) }

// CaptionText is the caption, or "".
func (m mediaItem) CaptionText() string { return text(m.Caption) }

func showLibrary(v *request) error {
	page, err := call[media.Page](v.client, "media_list", media.ListInput{MimeType: v.Query("type"), Paging: v.paging()})
	if err != nil {
		return err
	}
	items := make([]mediaItem, len(page.Items))
	for i, item := range page.Items {
		items[i] = mediaItem{item}
	}
	return v.render("library", "Media", struct {
		*request
		Items []mediaItem
		Next  string
	}{v, items, page.NextCursor})
}

func showMediaItem(v *request) error {
	target := media.Target{ID: v.r.PathValue("id")}
	got, err := call[media.Result](v.client, "media_get", target)
	if err != nil {
		return err
	}
	var uses *usage.Report
	if v.View.SeesDrafts() {
		report, err := usage.Get(v.View, target)
		if err != nil {
			return err
		}
		uses = &report
	}
	return v.render("media", got.Item.Filename, struct {
		*request
		Item mediaItem
		Uses *usage.Report
	}{v, mediaItem{got.Item}, uses})
}
