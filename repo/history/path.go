package history

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/galley-cms/galley/repo/odb"
)

const (
	maxNameBytes = 255
	maxPathBytes = 1024
)

// CheckPath refuses a new path that could leave the working tree, or that some
// file system would take for .git.
func CheckPath(path string) error {
	refuse := func(reason string) error { return &odb.PathError{Path: path, Reason: reason} }
	if len(path) > maxPathBytes {
		return refuse("the path is longer than 1,024 bytes")
	}
	if !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return refuse("it has a backslash, a control character or bytes that are not UTF-8")
	}
	for name := range strings.SplitSeq(path, "/") {
		switch {
		case name == "" || name == "." || name == "..":
			return refuse(`it has an empty, "." or ".." part`)
		case len(name) > maxNameBytes:
			return refuse("a part of it is longer than 255 bytes")
		case meansGit(name):
			return refuse("it lies under .git")
		}
	}
	return nil
}

// IsUnderGit reports whether some file system would take a part of path for .git.
func IsUnderGit(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), meansGit) }

// meansGit allows for the characters that HFS+ ignores, and for NTFS's
// streams, trailing dots and short names.
func meansGit(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.TrimRight(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name), ". ")
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}
