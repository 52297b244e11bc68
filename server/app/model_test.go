package app_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/server/sitetest"
)

func describeEntries(s *snapshot.Snapshot) string {
	var text strings.Builder
	for e := range s.Entries() {
		fmt.Fprintln(&text, e.ID, e.Path, e.Slug, e.Status, e.Group, e.Version, e.Rev(), e.CreatedAt, e.UpdatedAt, e.Trashed != nil, e.Working.Source())
	}
	return text.String()
}

// wanderer does random things to a site, through the tools and with Git.
type wanderer struct {
	site   *sitetest.Site
	client *sitetest.Client
	random *rand.Rand
}

// slug draws from few names, so that paths are reused and slugs collide.
func (w wanderer) slug() string { return fmt.Sprint("p", w.random.IntN(5)) }
func (w wanderer) file() string { return "content/posts/" + w.slug() + ".md" }

func (w wanderer) text() string {
	return strings.Repeat(fmt.Sprintf("Line %d.\n", w.random.Int()), 20)
}

func (w wanderer) useTool(t *testing.T) {
	target := sitetest.M{"collection": "posts", "id": w.slug()}
	entry, missing := w.client.Try("content_get", target)
	tool, arguments := "content_create", newPost("New", "slug", target["id"], "status", []string{"draft", "published"}[w.random.IntN(2)])
	if missing != nil && w.random.IntN(2) == 0 {
		tool, arguments = []string{"content_restore", "content_permanent_delete"}[w.random.IntN(2)], target
	} else if missing == nil {
		tool, arguments = []string{"content_update", "content_publish", "content_publish", "content_unpublish", "content_discard_draft", "content_delete"}[w.random.IntN(6)], entry.Entry()
	}
	switch tool {
	case "content_update":
		arguments["data"], arguments["slug"] = sitetest.M{"title": fmt.Sprint("Title ", w.random.IntN(100))}, w.slug()
	case "content_delete":
		delete(arguments, "_rev")
	}
	result, failure := w.client.Try(tool, arguments)
	switch {
	case failure != nil && !strings.Contains("NOT_FOUND SLUG_CONFLICT", failure.Code), failure != nil && failure.Code == "":
		t.Fatalf("%s: %s", tool, failure.Text)
	case failure == nil && tool == "content_publish":
		result.Expect("item.id", entry.String("item.id"), "item.status", "published")
	}
}

func (w wanderer) useGit() {
	from, to := w.file(), w.file()
	switch action := w.random.IntN(3); {
	case w.site.Read(from) == "":
		w.site.Write(from, "---\ntitle: By hand\n---\n"+w.text())
	case action == 0:
		_ = os.Remove(filepath.Join(w.site.Path, from))
	case action == 1 && w.site.Read(to) == "":
		_ = os.Rename(filepath.Join(w.site.Path, from), filepath.Join(w.site.Path, to))
	default:
		w.site.Write(from, w.site.Read(from)+"More.\n")
	}
	w.site.Commit("By hand")
	w.site.Settle()
}

func TestSnapshotKeptUpToDateEqualsOneBuiltAfresh(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			site := blog(t)
			w := wanderer{site, site.Admin(), rand.New(rand.NewPCG(seed, 0))}
			for step := range 80 {
				if w.random.IntN(5) == 0 {
					w.useGit()
				} else {
					w.useTool(t)
				}
				kept := site.App.Site.Live()
				if got, want := describeEntries(kept), describeEntries(snapshot.New(kept.State)); got != want {
					t.Fatalf("after step %d:\n%s\nwant:\n%s", step, got, want)
				}
				w.client.Call("content_list", sitetest.M{"collection": "posts"}) // keeps the list's index moving along
			}
			expectSameInClone(t, site)
		})
	}
}
