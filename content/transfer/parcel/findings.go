package parcel

import (
	"fmt"
	"slices"

	"github.com/galley-cms/galley/content/base/config"
)

// IssueCode is the stable name of a blocker or a warning.
type IssueCode string

// The blockers.
const (
	Invalid           IssueCode = "package_invalid"
	UnsupportedFormat IssueCode = "unsupported_format"
	LimitExceeded     IssueCode = "limit_exceeded"
	FileMissing       IssueCode = "file_missing"
	FileMismatch      IssueCode = "file_mismatch"
	RecordInvalid     IssueCode = "record_invalid"
	CountMismatch     IssueCode = "record_count_mismatch"
	DuplicateID       IssueCode = "duplicate_id"
	Dangling          IssueCode = "dangling_reference"
	BlobMissing       IssueCode = "media_blob_missing"
	FieldTypeUnknown  IssueCode = "field_type_unknown"
	TargetNotEmpty    IssueCode = "target_not_empty"
	TargetProtected   IssueCode = "target_protected"
)

// The warnings.
const (
	SoftDangling      IssueCode = "soft_reference_dangling"
	RecordsKept       IssueCode = "records_kept"
	MediaUnchecked    IssueCode = "media_type_unchecked"
	MediaUnreadable   IssueCode = "media_unreadable"
	FileUnreadable    IssueCode = "file_unreadable"
	OtherFiles        IssueCode = "files_outside_content"
	SignaturesInvalid IssueCode = "signatures_invalid"
)

// Issue is a blocker or a warning. It names records, and never quotes one.
type Issue struct {
	Code    IssueCode `json:"code"`
	Message string    `json:"message"`
	Kind    string    `json:"kind,omitzero"`
	ID      string    `json:"id,omitzero"`
	Count   int       `json:"count,omitzero"`
}

// Refuse returns an Issue as an error.
func Refuse(code IssueCode, format string, args ...any) *Issue {
	return &Issue{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (i *Issue) Error() string { return i.Message }

// MaxListed is how many items of a List are shown.
const MaxListed = 50

// List is the first items of many.
type List[T any] struct {
	Total int `json:"total"`
	Items []T `json:"items"`
}

// Add counts items, and keeps those that fit.
func (l *List[T]) Add(items ...T) {
	l.Total += len(items)
	l.Items = append(slices.Clip(l.Items), items[:min(len(items), MaxListed-len(l.Items))]...)
}

// Transformation counts what an export or import changes in one way.
type Transformation struct {
	Code  string `json:"code"`
	Kind  string `json:"kind,omitzero"`
	Count int    `json:"count"`
}

// Principal is someone whom a package's records name.
type Principal struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email,omitzero"`
	// References counts the records that name them.
	References int `json:"references"`
}

// Sizes are the bytes of a package's media, and of all else.
type Sizes struct {
	Records int64 `json:"records"`
	Media   int64 `json:"media"`
}

// Findings are what examining a package for one target has shown.
type Findings struct {
	Counts          map[string]int   `json:"counts"`
	Bytes           Sizes            `json:"bytes"`
	Principals      []Principal      `json:"principals"`
	Transformations []Transformation `json:"transformations"`
	Warnings        List[Issue]      `json:"warnings"`
	Blockers        List[Issue]      `json:"blockers"`
	// Settings are those that the site will have.
	Settings *config.Config `json:"settings"`
	// Private are the record files that go to the state directory.
	Private []File `json:"private"`
	// Batches is how many steps storing the media takes.
	Batches int `json:"batches"`
	// LogicalDigest is what a census of the imported site has to give.
	LogicalDigest string `json:"logicalDigest"`
}

// Transform counts n more of a transformation.
func (f *Findings) Transform(code, kind string, n int) {
	at := slices.IndexFunc(f.Transformations, func(t Transformation) bool { return t.Code == code && t.Kind == kind })
	if at >= 0 {
		f.Transformations[at].Count += n
	} else if n > 0 {
		f.Transformations = append(f.Transformations, Transformation{code, kind, n})
	}
}

// KeepPrivate sends a record file to the state directory.
func (f *Findings) KeepPrivate(file File) {
	f.Private = append(f.Private, file)
	f.Transform("kept_in_state_directory", file.Kind(), file.Records)
}
