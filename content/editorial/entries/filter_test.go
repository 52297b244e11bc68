package entries_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// The filters find their entries by index. Each is compared here with a plain look at every entry.
func TestFilteredPagesAreThoseOfTheWholeList(t *testing.T) {
	d := newFixture(t, "size", "integer", "labels", "json")
	random := rand.New(rand.NewPCG(7, 7))
	type post struct {
		size   int // 0 for none
		labels []string
	}
	posts := map[string]post{}
	label := func() string { return string(rune('a' + random.IntN(5))) }
	write := func(slug string) {
		p := post{size: random.IntN(9)}
		text := "---\ntitle: " + slug + "\nlabels:\n"
		for range random.IntN(4) {
			p.labels = append(p.labels, label())
			text += "  - " + p.labels[len(p.labels)-1] + "\n"
		}
		if posts[slug] = p; p.size > 0 {
			text += fmt.Sprintf("size: %d\n", p.size)
		}
		d.Write("content/posts/"+slug+".md", text+"---\n")
	}
	for round := range 3 {
		for range 40 {
			write(fmt.Sprintf("p%02d", random.IntN(80)))
		}
		d.Commit(fmt.Sprint("Round ", round))
		d.Settle()
		for range 12 {
			n, m, x, y := 1+random.IntN(8), 1+random.IntN(8), label(), label()
			has := func(p post, label string) bool { return slices.Contains(p.labels, label) }
			for _, c := range []struct {
				where  M
				passes func(post) bool
			}{
				{M{"size": n}, func(p post) bool { return p.size == n }},
				{M{"size": []int{n, m}}, func(p post) bool { return p.size == n || p.size == m }},
				{M{"size": M{"gt": n, "lte": m}}, func(p post) bool { return p.size > n && p.size <= m }},
				{M{"size": M{"lt": n}}, func(p post) bool { return p.size > 0 && p.size < n }},
				{M{"size": M{"ne": n}, "labels": x}, func(p post) bool { return p.size != n && has(p, x) }},
				{M{"size": M{"ne": n}}, func(p post) bool { return p.size != n }},
				{M{"labels": M{"ne": x}}, func(p post) bool { return !has(p, x) }},
				{M{"size": M{"exists": false}}, func(p post) bool { return p.size == 0 }},
				{M{"labels": M{"exists": true}, "size": M{"ne": n}}, func(p post) bool { return len(p.labels) > 0 && p.size != n }},
				{M{"labels": []string{x, y}}, func(p post) bool { return has(p, x) || has(p, y) }},
				{M{"labels": M{"contains": x}, "size": M{"gte": n}}, func(p post) bool { return has(p, x) && p.size >= n }},
				{M{"labels": M{"gte": x, "lte": y}}, func(p post) bool { return len(p.labels) > 0 && slices.Max(p.labels) >= x && slices.Min(p.labels) <= y }},
			} {
				var want, got []string
				for slug, p := range posts {
					if c.passes(p) {
						want = append(want, slug)
					}
				}
				arguments := M{"collection": "posts", "where": c.where, "orderBy": "slug", "order": "asc", "limit": 3 + random.IntN(30)}
				if slices.Sort(want); random.IntN(2) == 0 {
					arguments["order"] = "desc"
					slices.Reverse(want)
				}
				for more := true; more; more = arguments["cursor"] != "" {
					page := d.Call("content_list", arguments)
					page.Expect("total", len(want))
					for i := 0; page.String(fmt.Sprintf("items.%d.slug", i)) != ""; i++ {
						got = append(got, page.String(fmt.Sprintf("items.%d.slug", i)))
					}
					arguments["cursor"] = page.String("nextCursor")
				}
				if !slices.Equal(got, want) {
					t.Fatalf("%v: got %v, want %v", arguments, got, want)
				}
			}
		}
	}
}
