package grep_test

import (
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

func TestKeepCaseGivesEachReplacementTheCapitalsOfItsMatch(t *testing.T) {
	t.Parallel()
	const page, matter = "content/docs/a.md", "---\ntitle: A\n---\n"
	for replacement, want := range map[string]string{
		"élan pack":   "élan pack, Élan pack, Élan Packs, ÉLAN PACK, `Page bundle`\n",
		"iPhone pack": "iPhone pack, iPhone pack, iPhone Packs, IPHONE PACK, `Page bundle`\n",
		"":            ", , s, , `Page bundle`\n",
	} {
		s := sitetest.New(t, "hugo.toml", "title = 'A'\n",
			page, matter+"page bundle, Page bundle, Page Bundles, PAGE BUNDLE, `Page bundle`\n")
		in := sitetest.M{"pattern": "page bundle", "replacement": replacement, "keepCase": true, "status": "published"}
		s.Admin().Call("content_replace", in).Expect("count", 4)
		s.Admin().Call("file_read", sitetest.M{"paths": []string{page}}).Expect("files.0.text", matter+want)
	}
}

func TestALinkWhoseTextAHookMayLookUpIsLeftAndListed(t *testing.T) {
	t.Parallel()
	const page, matter = "content/docs/a.md", "---\ntitle: A\n---\n"
	s := sitetest.New(t, "hugo.toml", "title = 'A'\n", "layouts/_markup/render-link.html", "{{ .Text }}",
		"content/docs/b.md", "---\ntitle: B\n---\n",
		page, matter+"[bundle](b) and [leaf](g)\n\nA [_bundle_](g) is a bundle.\n")
	in := sitetest.M{"pattern": "bundle", "replacement": "pack", "status": "published"}
	s.Admin().Call("content_replace", in).
		Expect("count", 2, "skipped", 1, "lookups.0.line", 6, "lookups.0.target", "[_bundle_](g)", "lookups.1", nil)
	if got := s.Read(page); got != matter+"[pack](b) and [leaf](g)\n\nA [_bundle_](g) is a pack.\n" {
		t.Error(got)
	}
	in["skip"] = []string{}
	s.Admin().Call("content_replace", in).Expect("count", 1, "lookups", nil)
}
