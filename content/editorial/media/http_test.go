package media_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// send fails the test unless the reply has the status.
func send(t *testing.T, c *sitetest.Client, status int, method, path, body string, headers ...string) (http.Header, string) {
	t.Helper()
	reply, got := c.Do(method, path, []byte(body), headers...) //nolint:bodyclose // Do has read and closed it
	if reply.StatusCode != status {
		t.Fatalf("%s %s gave %d, want %d: %.200s", method, path, reply.StatusCode, status, got)
	}
	return reply.Header, string(got)
}

func requestUpload(c *sitetest.Client, filename, data string) sitetest.JSON {
	_, reply := c.REST("POST", "/media/upload-url", M{"filename": filename, "contentType": "image/png", "size": len(data)})
	return reply
}

func TestUploadInThreeSteps(t *testing.T) {
	site := sitetest.Starter(t)
	author, other := site.Direct("author", access.Author), site.Direct("other", access.Editor)
	head, data := site.Head(), patch(1)
	ticket := requestUpload(author, "Red.png", data).Get("data").Expect("storageKey", "red.png", "method", "PUT")
	requestUpload(other, "red.png", data).Expect("data.storageKey", "red-1.png")
	id, url, key := ticket.String("mediaId"), ticket.String("uploadUrl"), M{"storageKey": "red.png"}

	author.Call("media_get", M{"id": id}).Expect("item.status", "pending")
	author.Refused("FILE_NOT_FOUND", "media_create", key)
	send(t, other, 404, "PUT", url, data)
	send(t, site.Direct("author", access.Author, access.MediaRead), 403, "PUT", url, data)
	send(t, author, 400, "PUT", url, data+"x")
	send(t, author, 400, "PUT", url, data[1:])
	send(t, author, 200, "PUT", url, strings.Repeat("x", len(data)))
	author.Refused("INVALID_TYPE", "media_create", key)
	send(t, author, 200, "PUT", url, data)
	other.Refused("INVALID_STORAGE_KEY", "media_create", key)
	send(t, author, 404, "GET", "/api/media/file/red.png", "")
	site.Expect(head, "rev-parse", "HEAD")

	site.Stop()
	site = sitetest.Serve(site.Dir, app.Options{})
	author = site.Connect(author.Token)
	made := author.Call("media_create", key).Expect("item.id", id, "item.storageKey", "red.png", "item.status", "ready", "item.width", 4)
	author.Refused("INVALID_STORAGE_KEY", "media_create", key)

	_, known := author.REST("POST", "/media/upload-url", M{"filename": "x.png", "contentType": "image/png", "size": len(data), "contentHash": made.String("item.contentHash")})
	known.Expect("data.existing", true, "data.mediaId", id)
}

func TestConfirmingDoesNotOverwriteAFileThatTookTheKey(t *testing.T) {
	site := sitetest.Starter(t)
	contributor := site.Direct("contributor", access.Contributor)
	ticket := requestUpload(contributor, "a.png", patch(1)).Get("data")
	send(t, contributor, 200, "PUT", ticket.String("uploadUrl"), patch(1))
	contributor.Call("media_upload", upload("a.png", "image/png", patch(2)))
	_, reply := contributor.REST("POST", "/media/"+ticket.String("mediaId")+"/confirm", M{"size": len(patch(1))})
	reply.Expect("data.item.storageKey", "a-1.png")
}

func TestPendingUploadsAreBoundedAndExpire(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	var last sitetest.JSON
	for range 25 {
		last = requestUpload(admin, "a.png", patch(1)).Get("data")
	}
	requestUpload(admin, "a.png", patch(1)).Expect("error.code", "BUSY")
	admin.Call("media_delete", M{"id": last.String("mediaId")})
	last = requestUpload(admin, "a.png", patch(1)).Get("data")
	send(t, admin, 200, "PUT", last.String("uploadUrl"), patch(1))

	site.Skip(media.PendingLifetime + time.Second)
	admin.Refused("INVALID_STORAGE_KEY", "media_create", M{"storageKey": last.String("storageKey")})
	requestUpload(admin, "a.png", patch(1)).Expect("data.storageKey", "a.png")
	if left, _ := os.ReadDir(filepath.Join(site.App.Site.StateDir, "uploads")); len(left) != 1 {
		t.Errorf("%d files are left for one upload", len(left))
	}
	_, reply := admin.REST("POST", "/media/upload-url", M{"filename": "a.png", "contentType": "image/png", "size": media.DefaultMaxBytes + 1})
	reply.Expect("error.code", "PAYLOAD_TOO_LARGE")
}

func TestLargeFileByFormAndInRanges(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	var data, form bytes.Buffer
	for data.WriteString("%PDF-1.4"); data.Len() < 2<<20; {
		fmt.Fprintln(&data, data.Len())
	}
	parts := multipart.NewWriter(&form)
	part, _ := parts.CreateFormFile("file", "Report.pdf")
	_, _ = part.Write(data.Bytes())
	_ = parts.WriteField("caption", "Q1")
	_ = parts.Close()
	send(t, site.Direct("reader", access.Subscriber), 403, "POST", "/api/media", form.String(), "Content-Type", parts.FormDataContentType())
	send(t, admin, 400, "POST", "/api/media", "{}")
	_, body := send(t, admin, 201, "POST", "/api/media", form.String(), "Content-Type", parts.FormDataContentType())
	url := sitetest.Parse(t, []byte(body)).Expect("data.item.caption", "Q1").String("data.item.url")

	header, whole := send(t, admin, 200, "GET", url, "")
	if whole != data.String() {
		t.Error("the file came back changed")
	}
	for span, want := range map[string]string{"1500000-1500099": whole[1500000:1500100], "-7": whole[len(whole)-7:], "0-3": "%PDF"} {
		if _, got := send(t, admin, 206, "GET", url, "", "Range", "bytes="+span); got != want {
			t.Errorf("bytes %s are %q, want %q", span, got, want)
		}
	}
	send(t, admin, 416, "GET", url, "", "Range", "bytes=9000000-")
	send(t, admin, 200, "GET", url, "", "Range", "bytes=9-10,0-1")
	send(t, admin, 304, "GET", url, "", "If-None-Match", header.Get("ETag"))
	send(t, admin, 200, "HEAD", url, "")
}

func TestNothingServedCanRunScript(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Add files by hand", "media/a.svg", "<svg><script/></svg>", "media/a.html", "<script></script>", "media/a.js", "f()",
		"media/page.png", "<html>", "media/.env", "secret")
	site.Settle()
	admin := site.Admin()
	for name, want := range map[string]string{
		"a.svg": "image/svg+xml attachment", "a.html": "application/octet-stream attachment",
		"a.js": "application/octet-stream attachment", "page.png": "image/png inline",
	} {
		header, _ := send(t, admin, 200, "GET", "/api/media/file/"+name, "")
		disposition, _, _ := strings.Cut(header.Get("Content-Disposition"), ";")
		policy := header.Get("Content-Security-Policy")
		if header.Get("Content-Type")+" "+disposition != want || header.Get("X-Content-Type-Options") != "nosniff" ||
			!strings.HasPrefix(policy, "sandbox") || strings.Contains(policy, "script") {
			t.Errorf("%s is served with %v", name, header)
		}
	}
	for _, key := range []string{".env", "..%2Fhugo.toml", "%2E%2E/.galley/config.yaml"} {
		send(t, admin, 404, "GET", "/api/media/file/"+key, "")
	}
}

func TestMediaOnAChangeIsNotPublic(t *testing.T) {
	site := sitetest.Starter(t)
	agent, admin := site.Reviewed("agent", access.Editor), site.Admin()
	made := agent.Call("media_upload", upload("a.png", "image/png", patch(1)))
	url, own := made.String("item.url"), "/api/media/asset/"+made.String("item.id")+"/a.png"
	send(t, agent, 404, "GET", url, "")
	send(t, agent, 200, "GET", own, "")
	send(t, admin, 404, "GET", own, "")
	admin.Call("media_list", M{}).Expect("items", []string{})

	site.Git("merge", "--no-ff", made.String("change.branch"))
	site.Settle()
	admin.Call("media_get", M{"id": made.String("item.id")})
	reply, err := http.Get(site.URL + url)
	if err != nil {
		t.Fatal(err)
	}
	if reply.Body.Close(); reply.StatusCode != http.StatusOK {
		t.Errorf("without a token, the merged file gives %d", reply.StatusCode)
	}
}
