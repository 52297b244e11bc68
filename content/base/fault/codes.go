package fault

import (
	"net/http"
	"strings"
)

// Code is the stable name of a kind of failure.
type Code string

// Codes that any tool can give.
const (
	NotAuthenticated        Code = "NOT_AUTHENTICATED"
	InvalidToken            Code = "INVALID_TOKEN"
	InsufficientScope       Code = "INSUFFICIENT_SCOPE"
	InsufficientPermissions Code = "INSUFFICIENT_PERMISSIONS"
	NotFound                Code = "NOT_FOUND"
	Validation              Code = "VALIDATION_ERROR"
	InvalidJSON             Code = "INVALID_JSON"
	InvalidCursor           Code = "INVALID_CURSOR"
	Conflict                Code = "CONFLICT"
	TooLarge                Code = "PAYLOAD_TOO_LARGE"
	RateLimited             Code = "RATE_LIMITED"
	// Busy means that nothing was written and the same call may work shortly.
	Busy Code = "BUSY"
	// Storage means that the disk refused a write.
	Storage  Code = "STORAGE_ERROR"
	Internal Code = "INTERNAL_ERROR"
	// FormatTooNew means that only a later Galley can read the site.
	FormatTooNew Code = "FORMAT_TOO_NEW"
)

// Codes of entries and their schema.
const (
	SlugConflict         Code = "SLUG_CONFLICT"
	InvalidFile          Code = "INVALID_FILE"
	CollectionNotFound   Code = "COLLECTION_NOT_FOUND"
	CollectionExists     Code = "COLLECTION_EXISTS"
	CollectionHasContent Code = "COLLECTION_HAS_CONTENT"
	FieldNotFound        Code = "FIELD_NOT_FOUND"
	FieldExists          Code = "FIELD_EXISTS"
)

// Codes of block types, locks and media.
const (
	BlockTypeNotFound        Code = "BLOCK_TYPE_NOT_FOUND"
	BlockTypeExists          Code = "BLOCK_TYPE_EXISTS"
	BlockTypeBreakingChange  Code = "BLOCK_TYPE_BREAKING_CHANGE"
	BlockTypeVersionConflict Code = "BLOCK_TYPE_VERSION_CONFLICT"
	EntryLocked              Code = "ENTRY_LOCKED"
	FileNotFound             Code = "FILE_NOT_FOUND"
	MediaInUse               Code = "MEDIA_IN_USE"
)

// Codes of site transfer.
const (
	ImportInProgress  Code = "TRANSFER_IMPORT_IN_PROGRESS"
	OperationNotFound Code = "TRANSFER_OPERATION_NOT_FOUND"
	TransferState     Code = "TRANSFER_INVALID_STATE"
	PackageInvalid    Code = "TRANSFER_PACKAGE_INVALID"
	PackageMismatch   Code = "TRANSFER_PACKAGE_DIGEST_MISMATCH"
	PlanMismatch      Code = "TRANSFER_PLAN_DIGEST_MISMATCH"
	TargetNotEmpty    Code = "TRANSFER_TARGET_NOT_EMPTY"
	DecisionsInvalid  Code = "TRANSFER_DECISIONS_INVALID"
	PlanBlocked       Code = "TRANSFER_PLAN_BLOCKED"
	TransferFailed    Code = "TRANSFER_FAILED"
	ApprovalRequired  Code = "TRANSFER_APPROVAL_REQUIRED"
	ApprovalInvalid   Code = "TRANSFER_APPROVAL_INVALID"
)

// Status is the HTTP status that REST gives the code; 400 unless listed.
func (c Code) Status() int {
	switch c {
	case NotAuthenticated, InvalidToken:
		return http.StatusUnauthorized
	case InsufficientScope, InsufficientPermissions, ApprovalRequired, ApprovalInvalid,
		PermissionDenied, UnreadableField, InternalReadOnly:
		return http.StatusForbidden
	case NotFound, CollectionNotFound, BlockTypeNotFound, FileNotFound, OperationNotFound,
		NoSuchComponent, NoSuchPage, NoSuchNode, NoSuchCollection, DocumentNotFound, NoSuchBucket, ObjectNotFound:
		return http.StatusNotFound
	case Conflict, SlugConflict, InvalidFile, CollectionExists, FieldExists, EntryLocked, MediaInUse,
		BlockTypeExists, BlockTypeBreakingChange, BlockTypeVersionConflict,
		TransferState, PackageMismatch, PlanMismatch, TargetNotEmpty, PlanBlocked, TransferFailed,
		ModifiedSince, ComponentInUse, ComponentUnchanged, NoRootKey,
		PageExists, SlotFull, TreeUnverifiable, ObjectExists:
		return http.StatusConflict
	case TooLarge, PageTooLarge, ObjectTooLarge:
		return http.StatusRequestEntityTooLarge
	case DecisionsInvalid:
		return http.StatusUnprocessableEntity
	case RateLimited:
		return http.StatusTooManyRequests
	case Storage, Internal, Failed:
		return http.StatusInternalServerError
	case PluginUnavailable, InvalidPluginOutput:
		return http.StatusBadGateway
	case Busy, FormatTooNew, ImportInProgress:
		return http.StatusServiceUnavailable
	case PluginTimeout:
		return http.StatusGatewayTimeout
	}
	if name, isBorrowed := strings.CutPrefix(string(c), borrowed); isBorrowed {
		return Code(strings.ToUpper(strings.ReplaceAll(name, "-", "_"))).Status()
	}
	return http.StatusBadRequest
}

// Codes of plugins' tools.
const (
	// PluginError means that the plugin ran and reported a failure.
	PluginError         Code = "PLUGIN_ERROR"
	PluginTimeout       Code = "PLUGIN_TIMEOUT"
	PluginUnavailable   Code = "PLUGIN_UNAVAILABLE"
	InvalidPluginOutput Code = "INVALID_PLUGIN_OUTPUT"
)
