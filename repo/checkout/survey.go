package checkout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// survey remembers what it has learnt of folders, for one scan or write.
type survey struct {
	checkout *Checkout
	byFolder map[string][]gitignore.Pattern
	real     map[string]bool // folders seen to be no link
	listed   map[string]bool // folders that were read, with a final slash, and the paths in them
}

func (c *Checkout) newSurvey() *survey {
	return &survey{checkout: c, byFolder: map[string][]gitignore.Pattern{}, real: map[string]bool{}, listed: map[string]bool{}}
}

// linkAbove returns the part of a path's folder that is no real folder, or "".
func (r *survey) linkAbove(at string) string {
	for i, char := range []byte(at) {
		if char != '/' || r.real[at[:i]] {
			continue
		}
		info, err := r.checkout.lstat(at[:i])
		if err != nil || info == nil {
			return ""
		}
		if !info.IsDir() {
			return at[:i]
		}
		r.real[at[:i]] = true
	}
	return ""
}

func (r *survey) ignores(path string, isFolder bool) bool {
	parts := strings.Split(path, "/")
	return gitignore.NewMatcher(r.in(parts[:len(parts)-1])).Match(parts, isFolder)
}

// in returns the patterns that hold in a folder, weakest first.
func (r *survey) in(folder []string) []gitignore.Pattern {
	key := strings.Join(folder, "/")
	if patterns, read := r.byFolder[key]; read {
		return patterns
	}
	dir := r.checkout.dir
	var patterns []gitignore.Pattern
	if len(folder) == 0 {
		patterns = readPatterns(nil, dir.Config.UserFile("core.excludesfile", "ignore"), nil)
		patterns = readPatterns(patterns, filepath.Join(dir.Common, "info", "exclude"), nil)
	} else {
		patterns = slices.Clip(r.in(folder[:len(folder)-1]))
	}
	patterns = readPatterns(patterns, filepath.Join(r.checkout.Locate(key), ".gitignore"), folder)
	r.byFolder[key] = patterns
	return patterns
}

func readPatterns(patterns []gitignore.Pattern, file string, folder []string) []gitignore.Pattern {
	text, _ := os.ReadFile(file) // most folders have no such file
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}
