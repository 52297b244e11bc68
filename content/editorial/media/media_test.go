package media_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// patch is a PNG of one shade of green, 4 by 3 pixels.
func patch(green uint8) string {
	img := image.NewNRGBA(image.Rect(0, 0, 4, 3))
	draw.Draw(img, img.Bounds(), image.NewUniform(color.NRGBA{40, green, 60, 255}), image.Point{}, draw.Src)
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.String()
}

func upload(filename, contentType, data string) M {
	return M{"filename": filename, "contentType": contentType, "base64": base64.StdEncoding.EncodeToString([]byte(data))}
}

func TestUploadIsOneCommitOfTheFileAndItsRecord(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	arguments := upload("Moss on a Wall.PNG", "image/png", patch(120))
	arguments["alt"] = "Moss"
	made := admin.Call("media_upload", arguments).Expect(
		"item.storageKey", "moss-on-a-wall.png", "item.src", "/media/moss-on-a-wall.png", "item.width", 4, "item.height", 3,
		"item.dominantColor", "rgb(40,120,60)", "item.size", len(patch(120)), "item.alt", "Moss")
	id := made.String("item.id")
	site.Expect("Upload media/moss-on-a-wall.png", "log", "-1", "--format=%s")
	site.Expect(".galley/media/"+id[24:]+"/"+id+".yaml\n.galley/people.yaml\nmedia/moss-on-a-wall.png", "show", "--name-only", "--format=")
	if site.Read("media/moss-on-a-wall.png") != patch(120) {
		t.Error("the working tree does not have the file")
	}
	site.ExpectClean()
	site.ExpectSound()

	head := site.Head()
	admin.Call("media_upload", upload("again.png", "image/png", patch(120))).Expect("item.id", id, "deduplicated", true)
	if site.Head() != head {
		t.Error("the same bytes made another commit")
	}
	for _, name := range []string{id, made.String("item.src"), made.String("item.url"), "media/moss-on-a-wall.png", "../../media/Moss-on-a-wall.png?v=2"} {
		if f := media.Find(site.App.Site.Live(), name); f == nil || f.ID != id {
			t.Errorf("Find(%q) = %v", name, f)
		}
	}
	for _, name := range []string{"", "moss-on-a-wall.png", "https://example.com/media/moss-on-a-wall.png", "/media/../hugo.toml"} {
		if f := media.Find(site.App.Site.Live(), name); f != nil {
			t.Errorf("Find(%q) = %s", name, f.Path())
		}
	}
}

func TestNamesAreReadableAndNeverOverwrite(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Add pictures", "media/Logo.PNG", patch(1), "media/cafe\u0301.png", patch(2))
	site.Settle()
	admin := site.Admin()
	for i, c := range []struct{ filename, want string }{
		{"logo.png", "logo-1.png"},
		{"LOGO.png", "logo-2.png"},
		{"caf\u00e9.png", "caf\u00e9-1.png"},
		{"東京の春.png", "東京の春.png"},
		{`..\../.github/ci.png`, "ci.png"},
		{"page.php.html", "page-php-html.png"},
		{"photo.jpg", "photo.png"},
		{"???.png", "untitled.png"},
		{"con.png", "con-1.png"},
		{strings.Repeat("a", 300) + ".png", strings.Repeat("a", 80) + ".png"},
	} {
		admin.Call("media_upload", upload(c.filename, "image/png", patch(uint8(10+i)))).Expect("item.storageKey", c.want)
	}
}

func TestBytesMustBeOfTheDeclaredType(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	const mp4 = "\x00\x00\x00\x18ftypisom\x00\x00\x02\x00isomiso2"
	for _, c := range []struct{ filename, contentType, data, want string }{
		{"a.png", "application/octet-stream", patch(1), "image/png"},
		{"b.png", "IMAGE/PNG; x=y", patch(2), "image/png"},
		{"a.pdf", "application/pdf", "%PDF-1.4 x", "application/pdf"},
		{"a.mp4", "video/mp4", mp4, "video/mp4"},
		{"b.mp4", "audio/x-m4a", mp4 + "b", "audio/mp4"},
		{"a.wav", "audio/x-wav", "RIFF\x24\x00\x00\x00WAVEfmt \x10\x00\x00\x00", "audio/wav"},
	} {
		admin.Call("media_upload", upload(c.filename, c.contentType, c.data)).Expect("item.mimeType", c.want)
	}
	head := site.Head()
	for _, c := range []struct{ filename, contentType, data string }{
		{"a.svg", "image/svg+xml", "<svg/>"},
		{"a.png", "image/png", "not a picture"},
		{"a.png", "image/png", "\x89PNG\r\n\x1a\n<html>"},
		{"a.jpg", "image/jpeg", patch(3)},
		{"a.mp4", "video/mp4", "<html>"},
		{"a.mp3", "audio/mpeg", mp4},
		{"a.html", "application/octet-stream", patch(3)},
		{"a.png", "nonsense", patch(3)},
	} {
		admin.Refused("INVALID_TYPE", "media_upload", upload(c.filename, c.contentType, c.data))
	}
	for _, text := range []string{"", "***", "data:image/png"} {
		admin.Refused("VALIDATION_ERROR", "media_upload", M{"filename": "a.png", "contentType": "image/png", "base64": text})
	}
	if site.Head() != head {
		t.Error("a refused upload made a commit")
	}
}

func TestSVGIsTakenIfItOnlyDraws(t *testing.T) {
	const drawing = `<svg xmlns="http://www.w3.org/2000/svg"><circle r="2"/></svg>`
	site := sitetest.Starter(t)
	admin := site.Admin()
	admin.Call("media_upload", M{"filename": "dot.svg", "svg": drawing}).Expect("item.mimeType", "image/svg+xml")
	if got := site.Read("media/dot.svg"); got != drawing {
		t.Error(got)
	}
	active := strings.Replace(drawing, "r=", "onload=", 1)
	if text := admin.Refused("INVALID_TYPE", "media_upload", upload("a.svg", "image/svg+xml", active)).Text; !strings.Contains(text, "onload") {
		t.Error(text)
	}
	admin.Refused("INVALID_TYPE", "media_upload", upload("a.png", "image/png", drawing))
}

func TestUploadAsAStepOfABatch(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	step := func(data string) M { return M{"tool": "media_upload", "arguments": upload("a.png", "image/png", data)} }
	describe := M{"tool": "media_update", "arguments": M{"id": "/media/a.png", "alt": "A"}}
	before := site.Head()
	admin.Refused("INVALID_TYPE", "batch", M{"calls": []M{step(patch(1)), step("text")}}).Meta.Expect("details.index", 1)
	admin.Call("batch", M{"calls": []M{step(patch(1))}, "dryRun": true})
	admin.Call("batch", M{"calls": []M{step(patch(1)), step(patch(2)), step(patch(1)), describe}}).
		Expect("results.*.item.storageKey", []string{"a.png", "a-1.png", "a.png", "a.png"}, "results.2.deduplicated", true, "results.3.item.alt", "A")
	site.Expect(before, "rev-parse", "HEAD^")
}
