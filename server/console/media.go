package console

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/media/usage"
	"github.com/galley-cms/galley/server/console/form"
	"github.com/galley-cms/galley/server/console/lookup"
)

type mediaItem struct {
	media.Item
	Thumbnail string
}

// Kind is the first half of the file's type.
func (m mediaItem) Kind() string {
	kind, _, _ := strings.Cut(m.MimeType, "/")
	return kind
}

// Description is the alt text, or "".
func (m mediaItem) Description() string { return text(m.Alt) }

func showLibrary(v *request) error {
	page, err := v.listMedia()
	if err != nil {
		return err
	}
	items := make([]mediaItem, len(page.Items))
	for i, item := range page.Items {
		items[i] = mediaItem{item, fileURL(item.ID, "")}
		if f := media.Find(v.View.Snapshot, item.ID); f != nil {
			items[i].Thumbnail = thumbnailURL(f)
		}
	}
	return v.render("library", "Media", struct {
		*request
		Items []mediaItem
		Next  string
	}{v, items, page.NextCursor})
}

// listMedia returns the newest files, or the best matches by name, description or caption.
func (v *request) listMedia() (page media.Page, _ error) {
	if v.Query("q") == "" {
		return call[media.Page](v.client, "media_list", media.ListInput{MimeType: v.Query("type"), Paging: v.paging()})
	}
	var found []*media.File
	query, ranks := lookup.Parse(v.Query("q")), map[*media.File]int{}
	for f := range media.All(v.View.Snapshot) {
		details := f.Describe()
		rank := query.Rank(f.StorageKey, details.Alt, details.Caption)
		if rank != lookup.NoMatch && strings.HasPrefix(f.MimeType, v.Query("type")) {
			found, ranks[f] = append(found, f), rank
		}
	}
	slices.SortStableFunc(found, func(a, b *media.File) int { return ranks[a] - ranks[b] })
	found, page.NextCursor = pageOf(v, found)
	for _, f := range found {
		got, err := call[media.Result](v.client, "media_get", media.Target{ID: f.ID})
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, got.Item)
	}
	return page, nil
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
	values, err := v.current("media", "id", got.Item.ID)
	if err != nil {
		return err
	}
	controls := []*form.Control{
		form.Member(values, form.Text, "alt", "Description").Clearable().Hinted("For those who cannot see it."),
		form.Member(values, form.Text, "caption", "Caption").Clearable(),
	}
	_, refusal := media.Owned(v.View, got.Item.ID)
	return v.render("media", got.Item.Filename, struct {
		*request
		Item     mediaItem
		Uses     *usage.Report
		Controls []*form.Control
		// IsOwn is set if the file is the person's to change.
		IsOwn bool
	}{v, mediaItem{Item: got.Item}, uses, controls, refusal == nil})
}
