package console

import (
	"net/url"
	"slices"

	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
	"github.com/galley-cms/galley/server/console/saving"
)

const revisionsPerPage = 25

type history struct {
	inCollection
	Item      entries.Item
	Revisions entries.RevisionPage
	// Chosen is nil while the pending draft is compared with the live entry.
	Chosen      *entries.Revision
	Differences []difference
}

func showHistory(request *request) (err error) {
	var h history
	h.inCollection, err = request.inCollection()
	if err != nil {
		return err
	}
	entry, err := h.getEntry(h.target())
	if err != nil {
		return err
	}
	h.Item = entry.Item
	in := entries.RevisionsInput{Target: h.target(), Limit: revisionsPerPage, Cursor: h.Query("cursor"), Fields: titleFields(h.Collection), Format: asMarkdown}
	h.Revisions, err = call[entries.RevisionPage](h.client, "revision_list", in)
	if err != nil {
		return err
	}
	if h.Query("revision") == "draft" {
		err = h.compareDraft()
	} else if len(h.Revisions.Items) > 0 {
		err = h.compareRevision(in)
	}
	if err != nil {
		return err
	}
	return h.render("history", "History of "+h.Title(h.Item), h)
}

func (h *history) compareDraft() error {
	both, err := call[entries.Comparison](h.client, "content_compare", entries.CompareInput{Target: h.target(), Format: asMarkdown})
	if both.Live != nil && both.Draft != nil {
		h.Differences = h.between(*both.Live, *both.Draft)
	}
	return err
}

// compareRevision compares the chosen revision with the one before it, which may be on the next page.
func (h *history) compareRevision(in entries.RevisionsInput) error {
	items := h.Revisions.Items
	items = items[max(0, slices.IndexFunc(items, func(r entries.Revision) bool { return r.ID == h.Query("revision") })):]
	h.Chosen = &items[0]
	if len(items) == 1 && h.Revisions.NextCursor != "" {
		in.Cursor, in.Limit = h.Revisions.NextCursor, 1
		next, err := call[entries.RevisionPage](h.client, "revision_list", in)
		if err != nil {
			return err
		}
		items = slices.Concat(items, next.Items)
	}
	var texts [2]value.Object
	for i, r := range items[:min(len(items), 2)] {
		if r.Problem != nil {
			continue
		}
		past, err := call[entries.Result](h.client, "content_get", entries.GetInput{Target: h.target(), Revision: r.ID, Format: asMarkdown})
		if err != nil {
			return err
		}
		texts[i], err = withAside(past.Item)
		if err != nil {
			return err
		}
	}
	h.Differences = h.between(texts[1], texts[0])
	return nil
}

// withAside returns an entry's fields, and after them what it has of terms, credits and SEO.
func withAside(item entries.Item) (value.Object, error) {
	if item.SEO != nil && *item.SEO == (entries.SEO{}) {
		item.SEO = nil
	}
	entry, err := saving.EntryValues(item)
	all := item.Data
	for _, key := range [...]string{"taxonomies", "bylines", "seo"} {
		if v := entry.At(key); !value.Equal(v, value.Object{}) {
			all = all.With("_"+key, v)
		}
	}
	return all, err
}

func (h *history) between(before, after value.Object) (differences []difference) {
	sides := sides{before: h.View.Snapshot, after: h.View.Snapshot}
	for i, m := range slices.Concat(after, before) {
		was := before.At(m.Key)
		if now, stays := after.Get(m.Key); stays == (i < len(after)) && !value.Equal(was, now) {
			differences = append(differences, sides.difference(h.Collection, m.Key, form.AsText(was), form.AsText(now)))
		}
	}
	return differences
}

// Link returns the address of one revision on this page of them.
func (h history) Link(revision string) string {
	return "?" + url.Values{"revision": {revision}, "cursor": {h.Query("cursor")}}.Encode()
}
