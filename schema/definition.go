package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// DefinitionError is a fault in a collection, field or block type.
type DefinitionError struct {
	Code    ErrorCode
	Message string
}

func (e *DefinitionError) Error() string { return e.Message }

// ErrorCode is the code that tools give for a [DefinitionError].
type ErrorCode string

// The codes of faults in definitions.
const (
	CodeValidation        ErrorCode = "VALIDATION_ERROR"
	CodeInvalidSlug       ErrorCode = "INVALID_SLUG"
	CodeReservedSlug      ErrorCode = "RESERVED_SLUG"
	CodeFieldExists       ErrorCode = "FIELD_EXISTS"
	CodeNotIndexable      ErrorCode = "FIELD_NOT_INDEXABLE"
	CodeColumnChange      ErrorCode = "FIELD_TYPE_COLUMN_CHANGE"
	CodeRequiresMigration ErrorCode = "FIELD_TYPE_CHANGE_REQUIRES_MIGRATION"
	CodeInvalidTitleField ErrorCode = "INVALID_TITLE_FIELD"
	CodeInvalidDateField  ErrorCode = "INVALID_DATE_FIELD"
	CodeInvalidURLPattern ErrorCode = "INVALID_URL_PATTERN"
	CodeBreakingChange    ErrorCode = "BLOCK_TYPE_BREAKING_CHANGE"
)

func refuse(code ErrorCode, format string, args ...any) error {
	return &DefinitionError{Code: code, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return refuse(CodeValidation, format, args...) }

var (
	identifier          = regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`)
	reservedCollections = []string{
		"content", "media", "users", "revisions", "taxonomies", "options", "audit_logs", "reorder", "relations",
	}
)

// CheckIdentifier checks the slug of a block type or the like, which is also a file name.
func CheckIdentifier(slug string) error {
	if !identifier.MatchString(slug) {
		return refuse(CodeInvalidSlug, "%q is not a valid slug: use up to 63 lower-case letters, digits and _, starting with a letter", slug)
	}
	if isDeviceName(slug) {
		return refuse(CodeReservedSlug, "Windows cannot have a file named %q: choose another slug", slug)
	}
	return nil
}

// CheckCollectionSlug checks that a slug is well formed and not reserved.
func CheckCollectionSlug(slug string) error {
	if slices.Contains(reservedCollections, slug) {
		return refuse(CodeReservedSlug, "the collection slug %q is reserved: choose another", slug)
	}
	return CheckIdentifier(slug)
}

// CheckNewFieldSlug checks the slug of a field that a tool is asked to make.
// Adopted sites may have keys that this refuses, which [Field.Check] accepts.
func CheckNewFieldSlug(slug string) error {
	if strings.HasPrefix(slug, "_") {
		return refuse(CodeReservedSlug, "field slugs that start with _ are kept for the system: use %q", strings.TrimLeft(slug, "_"))
	}
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	if slug == "" || len(slug) > 63 || slug[0] == '-' || strings.ContainsFunc(slug, odd) {
		return refuse(CodeInvalidSlug, "%q is not a valid field slug: use up to 63 letters, digits, _ and -", slug)
	}
	return nil
}

// Humanize makes a label from a slug: "short-title" and "shortTitle" give "Short title".
func Humanize(slug string) string {
	var label []rune
	var previous rune
	for _, r := range strings.Trim(slug, "_-") {
		switch {
		case r == '_' || r == '-':
			label = append(label, ' ')
		case len(label) == 0:
			label = append(label, unicode.ToUpper(r))
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			label = append(label, ' ', unicode.ToLower(r))
		default:
			label = append(label, r)
		}
		previous = r
	}
	return string(label)
}

// Join is [strings.Join] for names that have a type of their own.
func Join[T ~string](names []T, separator string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, separator)
}

// checkOneOf checks a setting that may also be left empty.
func checkOneOf[T ~string](setting string, got T, valid ...T) error {
	if got == "" || slices.Contains(valid, got) {
		return nil
	}
	return invalid("%s cannot be %q: use one of %s", setting, got, Join(valid, ", "))
}
