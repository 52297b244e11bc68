package entries_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// fixture is an empty site with a collection of posts, and its administrator.
type fixture struct {
	*sitetest.Site
	*sitetest.Client
}

// newFixture takes further fields of posts as slug, type, slug, type.
func newFixture(t *testing.T, fields ...string) fixture {
	t.Helper()
	t.Parallel()
	site := sitetest.New(t)
	d := fixture{site, site.Admin()}
	d.Call("schema_create_collection", M{"slug": "posts", "label": "Posts", "supports": []string{"drafts", "seo"}})
	fields = append([]string{"title", "string"}, fields...)
	for i := 0; i < len(fields); i += 2 {
		d.field(fields[i], fields[i+1], nil)
	}
	return d
}

func withMore(arguments M, more ...any) M {
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return arguments
}

func (d fixture) field(slug, fieldType string, validation M) sitetest.JSON {
	return d.Call("schema_create_field", M{"collection": "posts", "slug": slug, "label": slug, "type": fieldType, "validation": validation})
}

// post publishes an entry; more are further arguments, as key, value, key, value.
func (d fixture) post(title string, data M, more ...any) sitetest.JSON {
	d.T.Helper()
	if data == nil {
		data = M{}
	}
	return d.Call("content_create", withMore(M{"collection": "posts", "status": "published", "data": withMore(data, "title", title)}, more...))
}

func (d fixture) get(slug string) sitetest.JSON {
	d.T.Helper()
	return d.Call("content_get", M{"collection": "posts", "id": slug})
}

func (d fixture) term(taxonomy, label string, more ...any) sitetest.JSON {
	d.T.Helper()
	return d.Call("taxonomy_create_term", withMore(M{"taxonomy": taxonomy, "label": label}, more...))
}

func (d fixture) upload(name string, width int) sitetest.JSON {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
		d.T.Fatal(err)
	}
	return d.Call("media_upload", M{"filename": name, "contentType": "image/png", "base64": base64.StdEncoding.EncodeToString(file.Bytes()), "alt": "From the library"})
}

func (d fixture) expectFile(path, want string) {
	d.T.Helper()
	if got := d.Read(path); got != want {
		d.T.Errorf("%s is\n%s\nwant\n%s", path, got, want)
	}
}

func (d fixture) expectIn(path, want string) {
	d.T.Helper()
	if got := d.Read(path); !strings.Contains(got, want) {
		d.T.Errorf("%s lacks %q:\n%s", path, want, got)
	}
}

// expectCommits runs do, and checks how many commits it made.
func (d fixture) expectCommits(want string, do func()) {
	d.T.Helper()
	before := d.Head()
	do()
	d.Expect(want, "rev-list", "--count", before+"..HEAD")
}

// expectRoundTrip sends an entry's data back as it was read, which must change nothing.
func (d fixture) expectRoundTrip(slug string) {
	d.T.Helper()
	got := d.get(slug)
	d.expectCommits("0", func() { d.Call("content_update", got.Entry("data", got.Get("item.data").Value)) })
}
