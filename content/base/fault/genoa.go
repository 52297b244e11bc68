package fault

import (
	"fmt"
	"strings"
)

// Codes that any of GenoaCMS's tools can give. All of that family's are in lower case.
const (
	InvalidArguments Code = "tools/invalid-arguments"
	Failed           Code = "tools/failed"
	PermissionDenied Code = "permission-denied"
	ModifiedSince    Code = "conflict/modified-since"
)

// Codes of components and of signing.
const (
	NoSuchComponent        Code = "components/no-such-component"
	UnknownAttribute       Code = "components/unknown-attribute"
	InvalidHeader          Code = "components/invalid-header"
	DuplicateAttributeName Code = "components/duplicate-attribute-name"
	ReservedAttributeName  Code = "components/reserved-attribute-name"
	ComponentInUse         Code = "components/in-use"
	ComponentUnchanged     Code = "components/unchanged"
	InvalidSource          Code = "components/invalid-source"
	NoRootKey              Code = "keys/no-root-key"
)

// Codes of pages.
const (
	NoSuchPage           Code = "pages/no-such-page"
	InvalidPageName      Code = "pages/invalid-name"
	PageExists           Code = "pages/exists"
	UnpublishedComponent Code = "pages/unpublished-component"
	NoSuchNode           Code = "pages/no-such-node"
	NotASlot             Code = "pages/not-a-slot"
	NotAccepted          Code = "pages/not-accepted"
	SlotFull             Code = "pages/slot-full"
	InvalidMove          Code = "pages/invalid-move"
	InvalidValue         Code = "pages/invalid-value"
	SlotNotAValue        Code = "pages/slot-not-a-value"
	PageTooLarge         Code = "pages/too-large"
	PageIncomplete       Code = "pages/incomplete"
	BrokenLink           Code = "pages/broken-link"
	TreeUnverifiable     Code = "pages/tree-unverifiable"
)

// Codes of documents and storage.
const (
	NoSuchCollection  Code = "collection/not-found"
	DocumentNotFound  Code = "documents/not-found"
	InvalidDocument   Code = "documents/invalid"
	UnreadableField   Code = "documents/unreadable-field"
	InvalidQuery      Code = "database/invalid-query"
	KeyImmutable      Code = "database/key-immutable"
	UnsupportedValue  Code = "database/unsupported-value"
	NoSuchBucket      Code = "storage/no-such-bucket"
	InvalidObjectName Code = "storage/invalid-name"
	InternalReadOnly  Code = "storage/internal-read-only"
	InvalidContent    Code = "storage/invalid-content"
	ObjectTooLarge    Code = "storage/too-large"
	ObjectExists      Code = "storage/exists"
	ObjectNotFound    Code = "storage/not-found"
)

// borrowed starts the GenoaCMS form of a code that has no counterpart there: BUSY is tools/busy.
const borrowed = "tools/"

func (c Code) isGenoa() bool { return c != "" && 'a' <= c[0] && c[0] <= 'z' }

// AsGenoa returns err with the code that GenoaCMS's clients know it by. An
// internal error stays wrapped, for the log.
func AsGenoa(err error) error {
	known, isFault := Of(err)
	switch {
	case err == nil, isFault && known.Code.isGenoa():
		return err
	case !isFault:
		return fmt.Errorf("%w: %w", New(Failed, "The server failed. Its log has the cause."), err)
	}
	translated := *known
	switch known.Code {
	case Validation, InvalidJSON, InvalidCursor:
		translated.Code = InvalidArguments
	case InsufficientScope, InsufficientPermissions:
		translated.Code = PermissionDenied
	default:
		translated.Code = Code(borrowed + strings.ToLower(strings.ReplaceAll(string(known.Code), "_", "-")))
	}
	return &translated
}
