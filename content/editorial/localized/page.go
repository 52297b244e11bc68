package localized

import (
	"slices"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// Order is the direction of a list.
type Order int

// The directions.
const (
	OldestFirst Order = +1
	NewestFirst Order = -1
)

// Page is one page of items, as a tool returns them.
type Page[Info any] struct {
	Items      []Info              `json:"items"`
	NextCursor string              `json:"nextCursor,omitzero"`
	Total      int                 `json:"total"`
	Problems   []*snapshot.Problem `json:"problems,omitzero" doc:"Files that cannot be read."`
}

// position is the content of a cursor.
type position struct {
	CreatedAt time.Time `json:"at"`
	ID        string    `json:"item"`
	SortOrder uint      `json:"order,omitzero"`
}

// List returns the page after the cursor of the items that wanted picks.
func List[T, Info any](s *Set[T], paging core.Paging, order Order, wanted func(*Item[T]) bool, info func(*Item[T]) Info) (page Page[Info], err error) {
	items := slices.DeleteFunc(slices.Clone(s.All), func(item *Item[T]) bool { return !wanted(item) })
	page.Total, page.Problems = len(items), s.Problems
	if order == NewestFirst {
		slices.Reverse(items)
	}
	if paging.Cursor != "" {
		after, err := core.DecodeCursor[position](paging.Cursor)
		if err != nil || after.ID == "" {
			return page, core.ErrBadCursor
		}
		last := &Item[T]{ID: after.ID, CreatedAt: after.CreatedAt, SortOrder: after.SortOrder}
		items = slices.DeleteFunc(items, func(item *Item[T]) bool { return listed(item, last)*int(order) <= 0 })
	}
	items, page.NextCursor, err = core.CutPage(items, paging.Size(), func(item *Item[T]) position {
		return position{item.CreatedAt, item.ID, item.SortOrder}
	})
	for _, item := range items {
		page.Items = append(page.Items, info(item))
	}
	return page, err
}
