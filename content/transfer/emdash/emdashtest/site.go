package emdashtest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strconv"
	"time"

	"github.com/galley-cms/galley/content/base/access"
)

// ID returns the id of the nth record of a kind.
func ID(kind string, n int) string { return access.DeriveID(kind, strconv.Itoa(n)) }

// At returns the time some minutes after the site began.
func At(minutes int) string {
	return time.Date(2024, time.March, 1, 0, minutes, 0, 0, time.UTC).Format("2006-01-02T15:04:05.000Z")
}

// The addresses that a package holds.
const (
	WriterEmail    = "Writer@Example.test"
	CommenterEmail = "reader@example.test"
)

// Site returns a site with records of every kind. Of each ten posts, those
// that end in 1 have a pending draft that renames them, 2 are drafts, 3 are in
// the trash, 4 are scheduled, 5 have a French translation and 6 an older revision.
func Site(posts, pictures int) *Package {
	p := &Package{Records: map[string][]Record{}, Locales: []string{"en", "fr"}}
	p.Add("principal", ID("principal", 0), "displayName", "Writer", "email", WriterEmail)
	p.Add("principal", ID("principal", 1), "displayName", "proofreader@example.test", "email", "proofreader@example.test")
	p.addSchema()
	for n := range pictures {
		var file bytes.Buffer
		_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, n+1, 2))) // to memory
		p.Blobs = append(p.Blobs, file.Bytes())
		p.Add("media", ID("media", n), "filename", "Wall Photo.png", "mimeType", "image/png", "blob", hashOf(file.Bytes()), "width", n+1, "height", 2,
			"alt", "A wall", "createdAt", At(n), "authorPrincipal", ID("principal", 0))
	}
	p.addEditorial()
	for n := range posts {
		p.addPost(n)
	}
	p.addPresentation()
	return p
}

func (p *Package) addSchema() {
	posts := ID("collection", 0)
	p.Add("block_type", ID("block_type", 0), "slug", "callout", "label", "Callout", "currentVersion", 1)
	p.Add("block_type_version", ID("block_type_version", 0), "blockTypeId", ID("block_type", 0), "version", 1, "fields", []Record{{"slug": "text", "label": "Text", "type": "string"}})
	p.Add("collection", posts, "slug", "posts", "label", "Posts", "supports", []string{"drafts", "revisions", "seo"}, "hasSeo", true, "urlPattern", "/posts/{slug}/", "navGroup", "Writing")
	for n, f := range [][2]string{{"title", "string"}, {"body", "portableText"}, {"cover", "image"}, {"featured", "boolean"}} {
		p.Add("field", ID("field", n), "collectionId", posts, "slug", f[0], "label", f[0], "type", f[1], "sortOrder", n)
	}
	p.Add("field", ID("field", 4), "collectionId", posts, "slug", "related", "type", "reference", "sortOrder", 4,
		"validation", Record{"relation": "related", "relationSide": "parent", "targetCollection": "posts", "multiple": true})
	p.Add("field", ID("field", 5), "collectionId", posts, "slug", "extras", "type", "blocks", "sortOrder", 5, "validation", Record{"allowedTypes": []string{"callout"}})
	p.Add("relation", ID("relation", 0), "slug", "related", "parentCollection", "posts", "childCollection", "posts")
	p.Add("content_reference", ID("content_reference", 0), "relationId", ID("relation", 0), "parentGroup", ID("entry", 0), "childGroup", ID("entry", 5), "sortOrder", 0)
}

func (p *Package) addEditorial() {
	for n, label := range []string{"Topics", "Sujets"} {
		p.Add("taxonomy_def", ID("taxonomy_def", n), "name", "topic", "label", label, "hierarchical", true, "collections", []string{"posts"}, "locale", p.Locales[n])
	}
	p.Add("term", ID("term", 0), "name", "topic", "slug", "garden", "label", "Garden", "locale", "en", "translationGroup", ID("term", 0), "sortOrder", 1)
	p.Add("term", ID("term", 1), "name", "topic", "slug", "jardin", "label", "Jardin", "locale", "fr", "translationGroup", ID("term", 0), "sortOrder", 1)
	p.Add("term", ID("term", 2), "name", "topic", "slug", "moss", "label", "Moss", "locale", "en", "parentId", ID("term", 0))
	p.Add("byline", ID("byline", 0), "slug", "the-service", "displayName", "The Service", "locale", "en", "avatarMediaId", ID("media", 0), "userPrincipal", ID("principal", 0),
		"createdAt", At(-20))
}

func paragraph(text string) Record {
	return Record{"_type": "block", "_key": "p", "style": "normal", "markDefs": []Record{}, "children": []Record{{"_type": "span", "_key": "s", "marks": []string{}, "text": text}}}
}

func (p *Package) addPost(n int) {
	id, born, picture := ID("entry", n), 10*n, ID("media", 0)
	values := func(title string) Record {
		return Record{
			"title": title, "featured": true, "cover": Record{"id": picture, "provider": "local", "meta": Record{"storageKey": "emdash-media:" + picture}},
			"extras": []Record{{"_type": "callout", "_key": "c", "_version": 1, "text": "Mind the step"}},
			"body": []Record{
				paragraph(fmt.Sprintf("Note %d says emdash-media::literal.", n)),
				{"_type": "image", "_key": "i", "alt": "Wall", "asset": Record{"_ref": picture, "url": "/_emdash/api/media/file/emdash-media:" + picture}},
			},
		}
	}
	revision := func(nth, author int, data Record) string {
		return p.Add("revision", ID("revision", born+nth), "collection", "posts", "entryId", id, "data", data, "authorPrincipal", ID("principal", author), "createdAt", At(born+nth))["id"].(string)
	}
	title, slug := fmt.Sprint("Post ", n), fmt.Sprint("post-", n)
	columns := values(title)
	columns["featured"], columns["cover"] = 1, fmt.Sprintf(`{"id":%q,"provider":"local","meta":{"storageKey":"emdash-media:%[1]s"}}`, picture)
	e := p.Add("entry", id, "collection", "posts", "fields", columns, "slug", slug, "status", "draft", "locale", "en", "translationGroup", id,
		"authorPrincipal", ID("principal", 0), "createdAt", At(born), "updatedAt", At(born+5))
	if n%10 == 6 {
		revision(1, 1, values("First words"))
	}
	if n%10 != 2 && n%10 != 4 {
		e["status"], e["publishedAt"], e["liveRevisionId"] = "published", At(born+2), revision(2, 0, values(title))
	}
	switch n % 10 {
	case 1:
		e["draftRevisionId"] = revision(3, 1, Record{"title": title + ", revised", "_slug": slug + "-revised"})
	case 3:
		e["deletedAt"] = At(born + 6)
	case 4:
		e["status"], e["scheduledAt"] = "scheduled", "2099-01-01T00:00:00.000Z"
	case 5:
		p.Add("entry", ID("translation", n), "collection", "posts", "fields", Record{"title": fmt.Sprint("Billet ", n)}, "slug", fmt.Sprint("billet-", n),
			"status", "published", "locale", "fr", "translationGroup", id, "createdAt", "2024-04-01 08:00:00", "publishedAt", At(born+7))
	}
	p.Add("content_term", "posts:"+id+":"+ID("term", 0), "collection", "posts", "entryGroup", id, "termGroup", ID("term", 0))
	p.Add("content_byline", ID("content_byline", n), "collection", "posts", "entryId", id, "bylineGroup", ID("byline", 0), "sortOrder", 0, "roleLabel", "Words")
	p.Add("seo", "posts:"+id, "collection", "posts", "entryId", id, "seoTitle", "About "+title, "seoImage", "emdash-media:"+picture, "seoNoIndex", false)
}

func (p *Package) addPresentation() {
	menu := ID("menu", 0)
	p.Add("menu", menu, "name", "main", "label", "Main", "locale", "en", "createdAt", At(-10))
	for n, link := range [][]any{
		{"type", "custom", "customUrl", "/"},
		{"type", "post", "referenceCollection", "posts", "referenceGroup", ID("entry", 0), "parentId", ID("menu_item", 0)},
		{"type", "taxonomy", "referenceGroup", ID("term", 0)},
		{"type", "post", "referenceCollection", "posts", "referenceGroup", ID("gone", 0)},
	} {
		p.Add("menu_item", ID("menu_item", n), append(link, "menuId", menu, "label", fmt.Sprint("Link ", n), "sortOrder", n)...)
	}
	p.Add("redirect", ID("redirect", 0), "source", "/old-post/", "destination", "/posts/post-0", "type", 301, "isPattern", false, "enabled", true)
	p.Add("redirect", ID("redirect", 1), "source", "/blog/[slug]", "destination", "/posts/[slug]", "type", 302, "isPattern", true, "enabled", true)
	p.Add("setting", "site:title", "value", "Walls")
	p.Add("setting", "site:tagline", "value", "And what grows on them")
	p.Add("setting", "site:logo", "value", Record{"mediaId": ID("media", 0), "alt": "Logo"})
	p.Add("widget", ID("widget", 0), "type", "content", "title", "Sidebar note")
	p.Add("comment", ID("comment", 0), "contentId", ID("entry", 0), "authorEmail", CommenterEmail, "body", "Lovely.")
}
