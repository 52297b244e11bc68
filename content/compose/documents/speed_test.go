package documents_test

import (
	"fmt"
	"testing"

	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/composetest"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/server/sitetest"
)

// BenchmarkEditOfALargePage times durable edits of a page of 1,000 nodes, through the MCP client.
func BenchmarkFilterOfManyDocuments(b *testing.B) {
	s := composetest.WithDocuments(b)
	_, _, err := core.Write(b.Context(), s.App.Site, core.Request{Caller: access.Owner("owner", true)}, func(tx *core.Tx) (core.Reply[int], error) {
		tx.Describe("Add documents")
		for n := range 100_000 {
			if err := tx.Put("documents/products/"+uuid.NewString()+".yaml", fmt.Sprintf("name: Product %d\ncost: %d\nshelf: s%d\n", n, n, n%1000)); err != nil {
				return nil, err
			}
		}
		return core.Returns(0), nil
	})
	if err != nil {
		b.Fatal(err)
	}
	for name, conditions := range map[string][]M{
		"one in 1,000": {where("shelf", "==", "s7")},
		"none of all":  {where("name", "!=", ""), where("cost", ">=", 0), where("shelf", ">", "t")},
	} {
		query := sitetest.With(products, "where", conditions)
		s.Call("list_documents", query) // reads the files and makes the columns
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.Call("list_documents", query)
			}
		})
	}
}
