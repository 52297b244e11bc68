package picture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"testing"

	"github.com/galley-cms/galley/content/editorial/media/picture"
)

// flag is red in its top left quarter and blue elsewhere.
func flag(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			if img.SetNRGBA(x, y, color.NRGBA{0, 0, 200, 255}); x < width/2 && y < height/2 {
				img.SetNRGBA(x, y, color.NRGBA{200, 0, 0, 255})
			}
		}
	}
	return img
}

func asPNG(img image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.Bytes()
}

func measure(t *testing.T, file []byte, mimeType string) (picture.Header, picture.Placeholder) {
	t.Helper()
	header, err := picture.ReadHeader(bytes.NewReader(file), mimeType)
	if err != nil {
		t.Fatal(err)
	}
	placeholder, err := header.Placeholder(t.Context(), bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return header, placeholder
}

func TestPlaceholder(t *testing.T) {
	want := picture.Placeholder{Blurhash: "LUCCYw|TfQJq|T;ufQN|fQfQfQfQ", DominantColor: "rgb(0,0,200)"}
	if _, got := measure(t, asPNG(flag(128, 64)), "image/png"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOrientation(t *testing.T) {
	var plain bytes.Buffer
	_ = jpeg.Encode(&plain, flag(128, 64), &jpeg.Options{Quality: 100})
	// Each orientation is given with the corner in which it shows the red quarter.
	byCorner := map[string]string{}
	for i, corner := range []string{"top left", "top right", "bottom right", "bottom left", "top left", "top right", "bottom right", "bottom left"} {
		exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(i+1)) + "\x00\x00\x00\x00\x00\x00"
		header, placeholder := measure(t, append([]byte("\xff\xd8"+exif), plain.Bytes()[2:]...), "image/jpeg")
		if want := map[bool]int{false: 128, true: 64}[i >= 4]; header.Width != want {
			t.Errorf("orientation %d is %d wide, want %d", i+1, header.Width, want)
		}
		if known, seen := byCorner[placeholder.Blurhash]; seen != (i >= 4) || seen && known != corner {
			t.Errorf("orientation %d looks like %q, want %q", i+1, known, corner)
		}
		byCorner[placeholder.Blurhash] = corner
	}
}

func TestAHugeImageIsMeasuredAndNotDecoded(t *testing.T) {
	file := asPNG(flag(2, 2))
	binary.BigEndian.PutUint32(file[16:], 100_000)
	binary.BigEndian.PutUint32(file[20:], 100_000)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	if header, placeholder := measure(t, file, "image/png"); header.Width != 100_000 || placeholder != (picture.Placeholder{}) {
		t.Errorf("got %+v and %+v", header, placeholder)
	}
}
