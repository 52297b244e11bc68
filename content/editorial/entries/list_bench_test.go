package entries_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func BenchmarkListOf5000(b *testing.B) {
	files := []string{"hugo.toml", "", "data/taxonomies/tag/taxonomy.yaml", "key: tags\ncollections: [posts]\n", "data/taxonomies/tag/terms/t1.yaml", ""}
	for i := range 5000 {
		files = append(files, fmt.Sprintf("content/posts/%d.md", i), fmt.Sprintf("---\ntitle: Post %d\nrank: %[1]d\ntags: [t%d]\n---\n%s\n", i, i%10, strings.Repeat("Moss grows. ", 160)))
	}
	catalogue, caller := sitetest.New(b, files...).App.Catalogue, access.Owner("owner", true)
	for _, filter := range [][2]string{{"all", `"limit":50`}, {"where", `"where":{"rank":{"gt":2500}}`}, {"term", `"term":"tag:t1"`}} {
		b.Run(filter[0], func(b *testing.B) {
			for b.Loop() {
				if _, err := catalogue.Call(b.Context(), caller, "content_list", []byte(`{"collection":"posts",`+filter[1]+`}`)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
