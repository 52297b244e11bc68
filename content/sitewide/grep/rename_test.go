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

func TestARewordedLinkThatAHookMayLookUpIsListed(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, "hugo.toml", "title = 'A'\n",
		"content/docs/b.md", "---\ntitle: B\n---\n",
		"content/docs/a.md", "---\ntitle: A\n---\n[bundle](/docs/b/) and [leaf](g)\n\nA [bundle](g).\n")
	s.Admin().Call("content_replace", sitetest.M{"pattern": "bundle", "replacement": "pack", "dryRun": true}).
		Expect("lookups.0.line", 6, "lookups.0.target", "[pack](g)", "lookups.1", nil)
}
