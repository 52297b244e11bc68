package media

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
)

// InvalidStorageKey is the code for confirming an upload that the caller does not have.
const InvalidStorageKey fault.Code = "INVALID_STORAGE_KEY"

// MayUpload is the check for the routes that take bytes, which are not tools.
func MayUpload(caller *access.Caller) error {
	return cmp.Or(caller.RequireScope(access.MediaWrite), caller.RequireRole(access.Contributor, "upload media"))
}

// RequestInput announces a file that will be sent as it is.
type RequestInput struct {
	Filename    string `json:"filename" min:"1"`
	ContentType string `json:"contentType"`
	Size        int64  `json:"size" min:"1"`
	ContentHash string `json:"contentHash,omitzero"`
	Deduplicate *bool  `json:"deduplicate,omitzero"`
	FolderID    string `json:"folderId,omitzero"`
	// EmDash's clients send these two. Names are always unique, and a field's
	// types are checked when the entry is saved.
	EnsureUniqueFilename bool   `json:"ensureUniqueFilename,omitzero"`
	FieldID              string `json:"fieldId,omitzero"`
}

// Ticket says where to send a file, or that the library has it already.
type Ticket struct {
	MediaID    string            `json:"mediaId"`
	StorageKey string            `json:"storageKey"`
	UploadURL  string            `json:"uploadUrl,omitzero"`
	Method     string            `json:"method,omitzero"`
	Headers    map[string]string `json:"headers,omitzero"`
	ExpiresAt  core.Time         `json:"expiresAt,omitzero"`
	Existing   bool              `json:"existing,omitzero"`
	URL        string            `json:"url,omitzero"`
}

// Request starts an upload in three steps; Receive and Collect are the others.
func (u *Uploads) Request(v *core.View, in RequestInput) (Ticket, error) {
	f, err := declaredFormat(in.Filename, in.ContentType)
	if err = cmp.Or(err, checkSize(v, in.Size)); err != nil {
		return Ticket{}, err
	}
	if in.FolderID != "" {
		return Ticket{}, fault.New(fault.NotFound, "The library has no folder with that id. Leave folderId out.")
	}
	if in.ContentHash != "" && (in.Deduplicate == nil || *in.Deduplicate) {
		if same := firstIn(v.Snapshot, byHash+in.ContentHash+separator); same != nil {
			return Ticket{MediaID: same.ID, StorageKey: same.StorageKey, Existing: true, URL: same.URL()}, nil
		}
	}
	p := &pending{ID: ulid.Make().String(), MimeType: f.mimeType, Size: in.Size, Owner: v.Caller.ID, CreatedAt: u.site.Now()}
	if err := u.reserve(v, p, nameFor(in.Filename, f)); err != nil {
		return Ticket{}, err
	}
	return Ticket{
		MediaID: p.ID, StorageKey: p.Key, UploadURL: emdashAPI + "/media/" + p.ID + "/upload", Method: http.MethodPut,
		Headers: map[string]string{"Content-Type": p.MimeType}, ExpiresAt: core.TimeOf(p.CreatedAt.Add(PendingLifetime)),
	}, nil
}

// Receive writes the bytes of a pending upload to disk as they come, and
// returns their number. They replace any that were sent before.
func (u *Uploads) Receive(caller *access.Caller, id string, body io.Reader) (int64, error) {
	if err := MayUpload(caller); err != nil {
		return 0, err
	}
	p := u.find(caller.ID, id)
	if p == nil {
		return 0, fault.New(fault.NotFound, "You have no pending upload %.80q; it may have expired. Ask for a new upload URL.", id)
	}
	if !u.setReceiving(p, true) {
		return 0, fault.New(fault.Conflict, "Another request is sending this file. Wait for it to end.")
	}
	defer u.setReceiving(p, false)
	err := u.dir.Receive(func(to io.Writer) (string, error) {
		size, err := io.Copy(to, io.LimitReader(body, p.Size+1))
		if _, onDisk := errors.AsType[*fs.PathError](err); !onDisk && (err != nil || size != p.Size) {
			err = fault.New(fault.Validation, "The body does not have the %d bytes that were announced. Send the file whole, or ask for a new upload URL.", p.Size)
		}
		return p.ID + bytesExtension, err
	})
	if err != nil && !fault.Is(err, fault.Validation) {
		err = storageFault(err)
	}
	return p.Size, err
}

// Collect is Prepare for a pending upload, named by its storage key or id.
func (u *Uploads) Collect(ctx context.Context, v *core.View, idOrKey string) (*Upload, error) {
	p := u.find(v.Caller.ID, idOrKey)
	if p == nil {
		return nil, notPending(idOrKey)
	}
	file, err := os.Open(u.path(p.ID, bytesExtension))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.FileNotFound, "The bytes of %s have not arrived. PUT them to the upload URL first.", p.Key)
	} else if err != nil {
		return nil, storageFault(err)
	}
	defer file.Close()
	upload, err := Prepare(ctx, v, Description{Filename: p.Key, ContentType: p.MimeType}, file, p.Size)
	if err == nil {
		upload.id, upload.name = p.ID, p.Key
	}
	return upload, err
}

func notPending(name string) error {
	return fault.New(InvalidStorageKey, "You have no pending upload %.200q: it is confirmed, expired or someone else's. Start with POST /api/media/upload-url.", name)
}

// Confirm adds a collected upload to the library under the id that was issued,
// even if another file has the same bytes: the caller may be using that id.
func (u *Uploads) Confirm(tx *core.Tx, upload *Upload) (core.Reply[Result], error) {
	if Find(tx.Snapshot, upload.id) != nil {
		return nil, notPending(upload.name)
	}
	reply, err := add(tx, upload)
	return func(v *core.View) (Result, error) {
		u.drop(upload.id)
		return reply(v)
	}, err
}

// Get returns a file of the library, or a pending upload of the caller's.
func (u *Uploads) Get(v *core.View, in Target) (Result, error) {
	result, err := resultFor(v, in.ID)
	if err == nil {
		return result, nil
	}
	if p := u.find(v.Caller.ID, in.ID); p != nil {
		return Result{Item: Item{
			ID: p.ID, Filename: p.Key, MimeType: p.MimeType, Size: p.Size, StorageKey: p.Key,
			Status: "pending", CreatedAt: core.TimeOf(p.CreatedAt), AuthorID: &p.Owner,
		}}, nil
	}
	return result, err
}

// Deleted is the result of deleting a file or a pending upload.
type Deleted struct {
	Deleted        bool   `json:"deleted"`
	StorageKey     string `json:"storageKey"`
	StorageDeleted bool   `json:"storageDeleted"`
}

// Cancellation returns the reply that drops the caller's pending upload with that id, or nil.
func (u *Uploads) Cancellation(v *core.View, id string) core.Reply[Deleted] {
	p := u.find(v.Caller.ID, id)
	if p == nil || p.ID != id || Find(v.Snapshot, id) != nil {
		return nil
	}
	return func(*core.View) (Deleted, error) {
		u.drop(p.ID)
		return Deleted{true, p.Key, true}, nil
	}
}
