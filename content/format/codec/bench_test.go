package codec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

var (
	smallBody  = strings.Repeat("Moss grows on the north side of the wall, mostly.\n\n", 40)
	smallPages = map[codec.Syntax]string{
		codec.YAML: "---\ntitle: Notes on moss\ndate: 2026-03-01\ndraft: false\nsummary: \"Where it grows: a survey\"\ntags: [plants, walls]\nauthors:\n  - kim\nweight: 3\n---\n",
		codec.TOML: "+++\ntitle = \"Notes on moss\"\ndate = 2026-03-01\ndraft = false\nsummary = \"Where it grows: a survey\"\ntags = [\"plants\", \"walls\"]\nauthors = [\"kim\"]\nweight = 3\n+++\n",
		codec.JSON: `{"title": "Notes on moss", "date": "2026-03-01", "draft": false, "summary": "Where it grows: a survey", "tags": ["plants", "walls"], "authors": ["kim"], "weight": 3}` + "\n",
	}
)

func BenchmarkSmallPage(b *testing.B) {
	for syntax, head := range smallPages {
		d := parse(b, "a.md", head+smallBody)
		title, body := codec.Edit{Set: object(b, `{"title":"Lichen"}`)}, codec.Edit{Body: new(smallBody + "More.\n")}
		for name, work := range map[string]func(){
			"parse": func() { parse(b, "a.md", d.Source()) },
			"field": func() { apply(b, d, title) },
			"body":  func() { apply(b, d, body) },
		} {
			b.Run(string(syntax)+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					work()
				}
			})
		}
	}
}

// BenchmarkLargeFile rewrites every key and half of a list. Its time should grow as the size does.
func BenchmarkLargeFile(b *testing.B) {
	fields := func(size, step int) (o value.Object) {
		var list []any
		for i := range size {
			o = append(o, value.Member{Key: fmt.Sprint("key", i), Value: value.Int(i * step)})
			list = append(list, value.Object{{Key: "n", Value: value.Int(i * step)}})
		}
		return append(o, value.Member{Key: "list", Value: list})
	}
	for syntax := range smallPages {
		for _, size := range []int{2000, 20000} {
			b.Run(fmt.Sprint(syntax, "/", size), func(b *testing.B) {
				d := apply(b, parse(b, "a."+string(syntax), ""), codec.Edit{Set: fields(size, 1)})
				edit := codec.Edit{Set: fields(size, 2)}
				for b.Loop() {
					apply(b, d, edit)
				}
			})
		}
	}
}
