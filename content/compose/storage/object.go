package storage

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/history"
)

// MaxUploadBytes is the size limit of an upload, once decoded.
const MaxUploadBytes = 4 << 20

// Ref names an object.
type Ref struct {
	In   `json:",embed"`
	Name string `json:"name"`
}

// UploadInput is an object's content.
type UploadInput struct {
	Ref       `json:",embed"`
	Content   string `json:"content"`
	Encoding  string `json:"encoding,omitzero" enum:"utf8,base64"`
	Overwrite bool   `json:"overwrite,omitzero"`
}

// Upload is an UploadInput with its content decoded.
type Upload struct {
	UploadInput `json:",embed"`
	data        []byte
}

// Decode is the part of an upload that runs ahead of the queue.
func Decode(_ context.Context, _ *core.View, in UploadInput) (upload Upload, err error) {
	upload = Upload{in, []byte(in.Content)}
	if in.Encoding == "base64" {
		upload.data, err = base64.StdEncoding.DecodeString(in.Content)
		if err != nil || strings.ContainsAny(in.Content, "\r\n") {
			return upload, fault.New(fault.InvalidContent, "content is not base64. Use the standard alphabet, with padding and no white space.")
		}
	}
	if len(upload.data) > MaxUploadBytes {
		return upload, fault.New(fault.ObjectTooLarge, "%d bytes, and the limit is %d. A person can commit a larger file to the bucket's folder.", len(upload.data), MaxUploadBytes)
	}
	return upload, nil
}

// Store writes an object.
func Store(tx *core.Tx, in Upload) (core.Reply[Named], error) {
	e, err := in.edit(tx, checkName, in.Name)
	if err != nil {
		return nil, err
	}
	e.done("Upload", in.Name)
	return core.Returns(Named{in.Name}), e.put(in.Name, history.Edit{Data: in.data}, in.Overwrite)
}

// Destination is where a move goes.
type Destination struct {
	Destination string `json:"destination"`
	Overwrite   bool   `json:"overwrite,omitzero"`
}

// MoveInput moves an object within its bucket.
type MoveInput struct {
	Ref `json:",embed"`
	To  Destination `json:",embed"`
}

// Move renames an object.
func Move(tx *core.Tx, in MoveInput) (core.Reply[struct{}], error) {
	if err := in.mayMove(tx, in.To.Overwrite); err != nil {
		return nil, err
	}
	e, err := in.edit(tx, checkName, in.Name, in.To.Destination)
	if err != nil {
		return nil, err
	}
	file, err := e.need(in.Name)
	if err != nil {
		return nil, err
	}
	if in.Name == in.To.Destination {
		return nil, fault.New(fault.InvalidObjectName, "%.200q. The destination is the object itself; name another.", in.Name)
	}
	if strings.HasPrefix(in.To.Destination, in.Name+"/") {
		return nil, e.errExists(in.Name, "An object cannot become a directory in one step; move it elsewhere first.")
	}
	edit, err := e.take(in.Name, file)
	if err != nil {
		return nil, err
	}
	return e.done("Move", in.Name, in.To.Destination), e.put(in.To.Destination, edit, in.To.Overwrite)
}

// Delete removes an object.
func Delete(tx *core.Tx, in Ref) (core.Reply[struct{}], error) {
	e, err := in.edit(tx, checkName, in.Name)
	if err != nil {
		return nil, err
	}
	file, err := e.need(in.Name)
	if err != nil {
		return nil, err
	}
	return e.done("Delete", in.Name), e.remove(in.Name, file)
}
