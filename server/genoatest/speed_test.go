package genoatest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
)

// BenchmarkEditOfALargePage times durable edits of a page of 1,000 nodes, through the MCP client.
func BenchmarkEditOfALargePage(b *testing.B) {
	for name, text := range map[string]string{"one-line values": "Some words", "multi-line values": "|\n                  Some\n                  words"} {
		s := newSite(b)
		box := s.box()
		title, items := "title-"+box.at["Title"][:8], "items-"+box.at["Items"][:8]
		var page strings.Builder
		var last string
		node := func(indent, lead string) {
			last = uuid.NewString()
			fmt.Fprintf(&page, "%s%suid: %s\n%[1]s  component: Box (%[4]s)\n%[1]s  values:\n", indent, lead, last, box.uid)
		}
		page.WriteString("root:\n")
		node("", "  ")
		page.WriteString("    " + items + ":\n")
		for range 27 {
			node("      ", "- ")
			page.WriteString("          " + items + ":\n")
			for range 36 {
				node("            ", "- ")
				page.WriteString("                " + title + ": " + text + "\n")
			}
		}
		s.commit("pages/large.yaml", page.String())
		parents, at, n := strs(s.Call("get_page", M{"name": "large"}).Get("nodes.0.values.1.value")), s.on("large", "node", last), 0
		for tool, more := range map[string]func() []any{
			"set_values": func() []any { return []any{"values", M{box.at["Title"]: fmt.Sprint("Edit ", n)}} },
			"move_node":  func() []any { return []any{"parent", parents[n%len(parents)], "slot", box.at["Items"]} },
		} {
			b.Run(name+"/"+tool, func(b *testing.B) {
				for ; b.Loop(); n++ {
					at["version"] = s.Call(tool, with(at, more()...)).String("version")
				}
			})
		}
	}
}

// BenchmarkFilterOfManyDocuments times a page of list_documents over 100,000, through the MCP client.
func BenchmarkFilterOfManyDocuments(b *testing.B) {
	s := documentsSite(b)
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
		query := with(products, "where", conditions)
		s.Call("list_documents", query) // reads the files and makes the columns
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.Call("list_documents", query)
			}
		})
	}
}
