package access

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/base/fault"
)

const (
	maxPaths     = 100
	maxGlobBytes = 500
	// maxGlobChoices bounds the {a,b} of one glob, each of which multiplies the work of a match.
	maxGlobChoices = 4
)

// Paths are the files, folders and globs that a token may write, from the
// repository's root. None means no limit.
type Paths []string

// ParsePaths reads globs as people type them. Each text may hold several, between commas.
func ParsePaths(texts []string) (Paths, error) {
	var paths Paths
	for _, text := range texts {
		for _, typed := range splitGlobs(text) {
			glob, err := parseGlob(typed)
			if err != nil {
				return nil, err
			}
			paths = append(paths, glob)
		}
	}
	if len(paths) > maxPaths {
		return nil, fault.New(fault.Validation, "A token takes up to %d paths. Name folders, or use globs.", maxPaths)
	}
	return paths, nil
}

// splitGlobs cuts at the commas that are outside braces.
func splitGlobs(text string) (globs []string) {
	start, depth := 0, 0
	for i, c := range text {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && depth == 0:
			globs, start = append(globs, text[start:i]), i+1
		}
	}
	return append(globs, text[start:])
}

func parseGlob(typed string) (string, error) {
	glob := path.Clean(strings.TrimLeft(strings.TrimSpace(typed), "/"))
	isInside := glob != "." && !slices.Contains(strings.Split(glob, "/"), "..")
	isSmall := len(glob) <= maxGlobBytes && strings.Count(glob, "{") <= maxGlobChoices
	if !isInside || !isSmall || strings.ContainsAny(glob, "\\\r\n") || !doublestar.ValidatePattern(glob) {
		return "", fault.New(fault.Validation,
			"The path %q is not a folder, a file or a glob inside the repository. Write it as in content/blog or content/**/*.md.",
			typed)
	}
	return glob, nil
}

// Allow reports whether a file may be written. A glob that matches a folder takes all that is in it.
func (p Paths) Allow(file string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(glob string) bool {
		// As written, for a name with brackets in it.
		if strings.HasPrefix(file+"/", glob+"/") {
			return true
		}
		endsInName := !strings.HasSuffix(glob, "*")
		return doublestar.MatchUnvalidated(glob, file) || endsInName && doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

// RequirePath returns a fault unless the caller may write a file.
// shown is how the fault names it.
func (c *Caller) RequirePath(file, shown string) error {
	if c.Paths.Allow(file) {
		return nil
	}
	return fault.New(fault.InsufficientPermissions,
		"This token writes only to %s, so it cannot change %s. Ask a person to make that edit.", strings.Join(c.Paths, ", "), shown)
}

// RequireWholeSite returns a fault for a caller who is held to paths.
func (c *Caller) RequireWholeSite(tool string) error {
	if len(c.Paths) == 0 {
		return nil
	}
	return fault.New(fault.InsufficientPermissions,
		"%s acts on the whole site, and this token writes only to %s.", tool, strings.Join(c.Paths, ", "))
}
