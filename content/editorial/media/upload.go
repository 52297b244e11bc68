package media

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media/picture"
	"github.com/galley-cms/galley/content/format/svg"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Description is what a caller says about a file that it sends.
type Description struct {
	Filename    string `json:"filename,omitzero" min:"1"`
	ContentType string `json:"contentType,omitzero" doc:"An image, PDF, video or audio. By default, as filename says."`
	Alt         string `json:"alt,omitzero"`
	Caption     string `json:"caption,omitzero"`
}

// UploadInput is a file sent as text.
type UploadInput struct {
	Description `json:",embed"`
	Base64      string `json:"base64,omitzero"`
	SVG         string `json:"svg,omitzero" doc:"Instead of base64: an SVG image as text."`
}

// Upload is a file that is checked, measured and among Git's objects, and has
// only to be committed.
type Upload struct {
	id, name string
	blob     odb.Hash
	record   record
}

// Decode is Prepare for a file sent as base64.
func Decode(ctx context.Context, v *core.View, in UploadInput) (*Upload, error) {
	if in.SVG != "" {
		in.ContentType = svgType
		return Prepare(ctx, v, in.Description, strings.NewReader(in.SVG), int64(len(in.SVG)))
	}
	text := in.Base64
	if strings.HasPrefix(text, "data:") {
		_, text, _ = strings.Cut(text, ";base64,")
	}
	text = strings.TrimRight(text, "=\r\n ")
	size := base64.RawStdEncoding.DecodedLen(len(text) - strings.Count(text, "\n") - strings.Count(text, "\r"))
	if err := checkSize(v, int64(size)); err != nil {
		return nil, err
	}
	data, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil {
		return nil, fault.New(fault.Validation, "base64 is not valid (%v). Send the file's bytes in standard base64.", err)
	}
	return Prepare(ctx, v, in.Description, bytes.NewReader(data), int64(len(data)))
}

func checkSize(v *core.View, size int64) error {
	if size <= 0 {
		return fault.New(fault.Validation, "The file is empty. Send its bytes.")
	}
	if limit := MaxBytes(v.Main); size > limit {
		return fault.New(fault.TooLarge, "The file is over this site's limit of %d bytes. Send a smaller one.", limit)
	}
	return nil
}

// Prepare does all the slow work of an upload, ahead of the commit queue.
// file stands at its start.
func Prepare(ctx context.Context, v *core.View, d Description, file io.ReadSeeker, size int64) (*Upload, error) {
	f, err := declaredFormat(d.Filename, d.ContentType)
	if err == nil {
		err = checkSize(v, size)
	}
	if err != nil {
		return nil, err
	}
	u := &Upload{id: ulid.Make().String(), name: nameFor(d.Filename, f), record: record{Alt: d.Alt, Caption: d.Caption}}
	u.record.Measured, err = inspect(ctx, f, file)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	stored, err := store(v, u.name, file, size)
	m := &u.record.Measured
	u.blob, m.Blob, m.Size, m.ContentHash = stored.Blob, stored.Committed, size, stored.ContentHash
	return u, err
}

// store puts the bytes of a file of that name among Git's objects.
func store(v *core.View, name string, file io.ReadSeeker, size int64) (Stored, error) {
	digest := sha1.New() // EmDash's clients name a file by its SHA-1
	blob, err := v.Site.Add(io.TeeReader(file, digest), size)
	if err != nil {
		return Stored{}, storageFault(err)
	}
	stored := Stored{Blob: blob, Committed: blob.String(), ContentHash: "sha1:" + hex.EncodeToString(digest.Sum(nil))}
	if !v.State.Rule(indexOf(v.Snapshot).pathOf(name)).LFS {
		return stored, nil
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return stored, err
	}
	pointer, err := filter.PointerTo(file)
	stored.Committed = odb.BlobHash(pointer).String()
	return stored, err
}

func storageFault(err error) error { return core.Explain("", &repo.StorageError{Err: err}) }

// inspect checks that a file is of the format, and measures it if it is an image.
func inspect(ctx context.Context, f *format, file io.ReadSeeker) (m measurements, err error) {
	if f.mimeType == svgType {
		return m, inspectSVG(file)
	}
	sniffed, err := mimetype.DetectReader(file)
	if err == nil {
		err = f.check(sniffed)
	}
	if err != nil || !strings.HasPrefix(f.mimeType, "image/") {
		return m, err
	}
	header, err := picture.ReadHeader(file, f.mimeType)
	if errors.Is(err, picture.ErrNoImage) {
		return m, fault.New(InvalidType, "The bytes start like %s, but are not an image. Send the file whole.", f.mimeType)
	} else if err != nil {
		return m, err
	}
	m.Width, m.Height = header.Width, header.Height
	m.Placeholder, err = header.Placeholder(ctx, file)
	return m, err
}

func inspectSVG(file io.Reader) error {
	source, err := io.ReadAll(io.LimitReader(file, core.MaxFileBytes+1))
	if err != nil {
		return err
	}
	if len(source) > core.MaxFileBytes {
		return fault.New(fault.TooLarge, "An SVG may have up to %d bytes. Send a smaller one, or a PNG.", core.MaxFileBytes)
	}
	if err := svg.Check(string(source)); err != nil {
		return fault.New(InvalidType, "The SVG is refused: %v. Send one that only draws, or a PNG.", err)
	}
	return nil
}

// Commit adds an upload to the library, unless a file there has the same bytes.
func Commit(tx *core.Tx, u *Upload) (core.Reply[Result], error) {
	same := firstIn(tx.Snapshot, byBlob+u.record.Measured.Blob)
	if same == nil || !tx.State.HandEdit(same.Path()).IsZero() { // a file that is not committed cannot be relied on
		return add(tx, u)
	}
	tx.RelyOn(same.Path())
	return func(*core.View) (Result, error) { return Result{same.item(), true}, nil }, nil
}

func add(tx *core.Tx, u *Upload) (core.Reply[Result], error) {
	key := freeKey(u.name, nil, tx.Snapshot, tx.Main)
	r := u.record
	r.Path, r.Owner, r.CreatedAt = indexOf(tx.Snapshot).pathOf(key), tx.Caller.ID, tx.Now
	if err := tx.Edit(history.Edit{Path: r.Path, Stored: u.blob}); err != nil {
		return nil, err
	}
	if err := core.PutYAML(tx, recordPath(u.id), &r); err != nil {
		return nil, err
	}
	tx.Describe("Upload " + r.Path)
	return func(v *core.View) (Result, error) { return resultFor(v, u.id) }, tx.IntroduceCaller()
}
