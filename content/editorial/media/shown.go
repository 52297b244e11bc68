package media

import (
	"bytes"
	"context"
	"image/jpeg"
	"image/png"
	"io"
	"path"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media/picture"
)

// Thumbnail returns a JPEG or PNG of an image that fits a square. It is nil for
// a file that fits already, and for one that cannot be made smaller here.
func (f *File) Thumbnail(ctx context.Context, side int) ([]byte, error) {
	stream, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	header, err := picture.ReadHeader(stream, f.MimeType)
	if err != nil {
		return nil, err
	}
	small, err := header.Thumbnail(ctx, stream, side)
	if small == nil {
		return nil, err
	}
	var file bytes.Buffer
	if small.Opaque() {
		err = jpeg.Encode(&file, small, nil)
	} else {
		err = png.Encode(&file, small)
	}
	return file.Bytes(), err
}

// OpenImageBeside returns an image of a page's bundle, also one that waits for the
// page to be published. It is nil if there is none that the caller may read.
func OpenImageBeside(v *core.View, e *snapshot.Entry, address string) (_ io.ReadCloser, mimeType string, _ error) {
	folder := path.Dir(e.Path)
	file := path.Join(folder, PathIn(address))
	if !IsImage(file) || !snapshot.Inside(folder, file) {
		return nil, "", nil
	}
	found := Beside(v.Snapshot, e, address)
	if found == nil {
		found = v.State.Latest(snapshot.Shelved(file))
	}
	if !found.Exists() || !v.MayReadFile(found.Path) {
		return nil, "", nil
	}
	blob, err := v.State.Open(found)
	if err != nil {
		return nil, "", err
	}
	return blob, typeOfName(file), nil
}
