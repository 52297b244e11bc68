package entries_test

import "testing"

func TestMediaFieldsHoldAddresses(t *testing.T) {
	d := newFixture(t, "cover", "image")
	d.field("paper", "file", M{"allowedMimeTypes": []string{"application/pdf"}})
	moss := d.upload("moss.png", 3)
	id := moss.String("item.id")
	d.Commit("Add an asset", "static/logo.png", "bytes")
	d.Settle()
	for slug, test := range map[string]struct {
		sent   any
		stored string
	}{
		"id":     {id, "cover: /media/moss.png\n"},
		"url":    {M{"src": moss.String("item.url")}, "cover: /media/moss.png\n"},
		"alt":    {M{"id": id, "alt": "Mine"}, "cover:\n  src: /media/moss.png\n  alt: Mine\n"},
		"asset":  {"/logo.png", "cover: /logo.png\n"},
		"remote": {"https://example.org/a.png", "cover: https://example.org/a.png\n"},
	} {
		d.post(slug, M{"cover": test.sent})
		d.expectFile("content/posts/"+slug+".md", "---\ntitle: "+slug+"\n"+test.stored+"---\n")
		d.expectRoundTrip(slug)
	}
	d.get("id").Expect("item.data.cover.id", id, "item.data.cover.width", 3, "item.data.cover.alt", "From the library")
	d.get("alt").Expect("item.data.cover.alt", "Mine")
	d.Call("content_list", M{"collection": "posts", "where": M{"cover": id}}).Expect("total", 3)
	for _, wrong := range []M{{"cover": "missing"}, {"cover": M{"id": "missing"}}, {"cover": "/media/mos.png"}, {"cover": "javascript:alert(1)"}, {"paper": id}} {
		d.Refused("VALIDATION_ERROR", "content_create", M{"collection": "posts", "data": wrong})
	}
}

func TestImagesInRichTextGainTheirIDs(t *testing.T) {
	d := newFixture(t, "body", "portableText")
	moss, fern := d.upload("moss.png", 1), d.upload("fern.png", 2)
	picture := func(asset M) M { return M{"body": []M{{"_type": "image", "alt": "Green", "asset": asset}}} }
	d.post("Wall", picture(M{"_ref": moss.String("item.id"), "url": moss.String("item.url")})).
		Expect("item.data.body.0.asset", M{"_ref": moss.String("item.id"), "url": "/media/moss.png"})
	d.expectFile("content/posts/wall.md", "---\ntitle: Wall\n---\n![Green](/media/moss.png)\n")
	d.expectRoundTrip("wall")
	for _, test := range []struct {
		asset M
		want  string
	}{
		{M{"_ref": fern.String("item.id"), "url": "/media/moss.png"}, "/media/fern.png"},
		{M{"_ref": fern.String("item.id"), "url": "https://example.org/a.png"}, "https://example.org/a.png"},
		{M{"_ref": moss.String("item.id")}, "/media/moss.png"},
	} {
		d.Call("content_update", d.get("wall").Entry("data", picture(test.asset), "markdown", true)).Expect("item.data.body", "![Green]("+test.want+")\n")
	}
	d.Refused("VALIDATION_ERROR", "content_create", M{"collection": "posts", "data": picture(M{"_ref": "missing"})})
}

func TestRepeaterRowsKeepTheirBytesWhenMoved(t *testing.T) {
	d := newFixture(t)
	d.field("links", "repeater", M{"subFields": []M{{"slug": "to", "label": "To", "type": "url", "required": true}, {"slug": "icon", "label": "Icon", "type": "image"}}})
	icon := d.upload("moss.png", 1)
	d.Commit("Add a post", "content/posts/wall.md", "---\nlinks:\n  - to: /a\n    icon: media/moss.png\n  - to: /b\n---\n")
	d.Settle()
	got := d.get("wall").Expect("item.data.links.0.icon.id", icon.String("item.id"))
	d.Call("content_update", got.Entry("status", "published", "data", M{"links": []any{got.Get("item.data.links.1").Value, got.Get("item.data.links.0").Value}}))
	d.expectFile("content/posts/wall.md", "---\nlinks:\n  - to: /b\n  - to: /a\n    icon: media/moss.png\n---\n")
	d.Refused("VALIDATION_ERROR", "content_update", d.get("wall").Entry("data", M{"links": []M{{"to": "javascript:alert(1)"}}})).Meta.Expect("details.issues.0.path", "links.0.to")
}

func TestBlockTypesKeepTheirVersions(t *testing.T) {
	d := newFixture(t)
	fields := func(slug, fieldType string) []M { return []M{{"slug": slug, "label": "Text", "type": fieldType}} }
	hero := d.Call("schema_create_block_type", M{"slug": "hero", "label": "Hero", "fields": fields("text", "portableText")})
	guard := func(more ...any) M {
		return withMore(M{"slug": "hero", "expectedFingerprint": hero.String("item.versions.0.fingerprint")}, more...)
	}
	d.field("layout", "blocks", M{"allowedTypes": []string{"hero"}}).Expect("validation.maxItems", 100, "blockTypes.*.slug", []string{"hero"})
	key := d.post("Wall", M{"layout": []M{{"text": "Some *moss*"}}}).Expect("item.data.layout.0._version", 1).String("item.data.layout.0._key")
	d.expectIn("content/posts/wall.md", "text: Some *moss*\n")
	d.expectRoundTrip("wall")

	d.Refused("CONFLICT", "schema_update_block_type", guard("expectedFingerprint", "old")).Meta.Expect("details.actualFingerprint", hero.String("item.versions.0.fingerprint"))
	d.Refused("BLOCK_TYPE_BREAKING_CHANGE", "schema_update_block_type", guard("fields", fields("line", "string"))).Meta.Expect("details.differences.0.path", "fields.text")
	d.Call("schema_update_block_type", guard("fields", fields("line", "string"), "breaking", true)).Expect("item.versions.*.active", []bool{true, false})
	d.Call("schema_activate_block_type_version", guard("version", 2)).Expect("item.currentVersion", 2)
	d.expectRoundTrip("wall")
	migrated := M{"layout": []M{{"_key": key, "_version": 2, "line": "Moss"}}}
	d.Refused("VALIDATION_ERROR", "content_update", d.get("wall").Entry("data", migrated))
	d.Call("content_update", d.get("wall").Entry("data", migrated, "migrateBlocks", true))

	d.Call("schema_update_field", M{"collection": "posts", "fieldSlug": "layout", "validation": nil}).Expect("item.validation.retiredTypes", []string{"hero"})
	d.Call("content_update", d.get("wall").Entry("data", M{"layout": []M{{"_key": key, "line": "Fern"}}}))
	d.Refused("VALIDATION_ERROR", "content_create", M{"collection": "posts", "data": M{"layout": []M{{"_type": "hero"}}}})
}

func TestSchemaChangesAreOneCommit(t *testing.T) {
	d := newFixture(t, "rank", "integer")
	d.term("tag", "Moss")
	d.Call("content_update", d.post("Wall", M{"rank": 1}).Entry("data", M{"title": "Fence", "rank": 2}))
	d.Call("content_delete", d.post("Gone", M{"rank": 3}).Target())
	d.expectCommits("1", func() { d.Call("schema_delete_field", M{"collection": "posts", "fieldSlug": "rank"}) })
	if found, err := d.Dir.Try("grep", "rank"); err == nil {
		t.Errorf("left behind: %s", found)
	}
	d.get("wall").Expect("item.data", M{"title": "Fence"})
	d.expectCommits("1", func() { d.Call("schema_delete_collection", M{"slug": "posts", "force": true}) })
	d.Expect("", "ls-files", "content", ".galley/entries", ".galley/drafts", ".galley/trash")
	d.expectFile("data/taxonomies/tag/taxonomy.yaml", "label: Tags\nlabelSingular: Tag\n")
}
