package core

import (
	"encoding/base64"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
)

// Paging picks one page of a list.
type Paging struct {
	Limit  int    `json:"limit,omitzero" min:"1" max:"100" doc:"50 if left out."`
	Cursor string `json:"cursor,omitzero" min:"1" max:"2048" doc:"nextCursor of the page before."`
}

// Size is Limit with its default applied.
func (p Paging) Size() int {
	if p.Limit == 0 {
		return 50
	}
	return p.Limit
}

// ErrBadCursor is the fault for a cursor that this list did not give out.
var ErrBadCursor = fault.New(fault.InvalidCursor, "The cursor is not one that this list gave. Pass nextCursor unchanged with the same arguments, or leave it out to start again.")

// EncodeCursor turns the place at which a page ended into a cursor.
func EncodeCursor[T any](place T) (string, error) {
	text, err := json.Marshal(place)
	return base64.RawURLEncoding.EncodeToString(text), err
}

// DecodeCursor undoes EncodeCursor.
func DecodeCursor[T any](cursor string) (place T, err error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(text, &place, json.RejectUnknownMembers(true)) != nil {
		return place, ErrBadCursor
	}
	return place, nil
}
