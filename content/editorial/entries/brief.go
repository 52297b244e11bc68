package entries

import (
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// briefItem is an item for a caller who asked for brief replies.
type briefItem struct {
	ID        string          `json:"id,omitzero"`
	Path      string          `json:"path"`
	Status    snapshot.Status `json:"status"`
	Withheld  string          `json:"withheld,omitzero"`
	URL       *string         `json:"url"`
	Data      value.Object    `json:"data,omitempty"`
	Conflicts []string        `json:"conflicts,omitzero"`
}

// wholeItem is an Item without its JSON methods.
type wholeItem Item

// MarshalJSONTo implements [json.MarshalerTo].
func (item *Item) MarshalJSONTo(enc *jsontext.Encoder) error {
	if !item.isBrief {
		return json.MarshalEncode(enc, (*wholeItem)(item))
	}
	return json.MarshalEncode(enc, briefItem{item.ID, item.Path, item.Status, item.Withheld, item.URL, item.Data, item.Conflicts})
}

// DescribedBy gives the tools' schemas the whole item.
func (Item) DescribedBy() reflect.Type { return reflect.TypeFor[wholeItem]() }
