package core

import (
	"cmp"
	"encoding/base64"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema/value"
)

// Paging picks one page of a list.
type Paging struct {
	Limit  int    `json:"limit,omitzero" min:"1" max:"100" doc:"50 if left out."`
	Cursor string `json:"cursor,omitzero" min:"1" max:"2048" doc:"nextCursor of the page before."`
}

// Size is Limit with its default applied.
func (p Paging) Size() int { return cmp.Or(p.Limit, 50) }

// maxPageBytes ends a page of a list early, however many items were asked for.
const maxPageBytes = 4 << 20

// PageSize is roughly the bytes of users' data on a page so far.
type PageSize int

// Add counts an item's data.
func (s *PageSize) Add(data value.Object) { *s += PageSize(value.Size(data)) }

// IsFull reports whether the page has to end. An empty one never does.
func (s PageSize) IsFull() bool { return s >= maxPageBytes }

// ErrBadCursor is the fault for a cursor that this list did not give out.
var ErrBadCursor = fault.New(fault.InvalidCursor, "The cursor is not one that this list gave. Pass nextCursor unchanged with the same arguments, or leave it out to start again.")

// EncodeCursor turns the place at which a page ended into a cursor.
func EncodeCursor[T any](place T) (string, error) {
	text, err := json.Marshal(place)
	return base64.RawURLEncoding.EncodeToString(text), err
}

// DecodeCursor undoes EncodeCursor. No cursor gives the zero place.
func DecodeCursor[T any](cursor string) (place T, err error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if cursor != "" && (err != nil || json.Unmarshal(text, &place, json.RejectUnknownMembers(true)) != nil) {
		return place, ErrBadCursor
	}
	return place, nil
}

// CutPage returns the first items, and a cursor with the place of the last of them if more follow.
func CutPage[T, Place any](items []T, size int, placeOf func(T) Place) (page []T, next string, err error) {
	if len(items) <= size {
		return items, "", nil
	}
	next, err = EncodeCursor(placeOf(items[size-1]))
	return items[:size], next, err
}
