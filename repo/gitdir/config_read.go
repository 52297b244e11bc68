package gitdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxIncludeDepth is Git's own limit on files that include files.
const maxIncludeDepth = 10

// configReader gathers the configuration of one repository.
type configReader struct {
	dir *Dir
	// ownPaths are the spellings of dir.Own: its real path, and the one that the user came by.
	ownPaths []string
	config   Config
	// urls are those of the remotes read so far. knownURLs are all of them, for a condition that has asked.
	urls, knownURLs []string
	asksForURLs     bool
}

func readConfig(d *Dir, ownAsGiven string) (Config, error) {
	r := &configReader{dir: d, ownPaths: []string{d.Own, ownAsGiven}}
	err := r.readAll()
	if err == nil && r.asksForURLs { // The remotes may come after the condition.
		r.knownURLs = r.urls
		err = r.readAll()
	}
	return r.config, err
}

func (r *configReader) readAll() error {
	r.config, r.urls = Config{}, nil
	outer := []string{systemFile(), userFile("config"), expandHome("~/.gitconfig")}
	if global, isSet := os.LookupEnv("GIT_CONFIG_GLOBAL"); isSet {
		outer = append(outer[:1], global)
	}
	for _, path := range outer {
		_ = r.read(path, 0) // these only give defaults, which a repository can do without
	}
	maps.DeleteFunc(r.config, func(key, _ string) bool { return describesFormat(key) })
	err := r.read(filepath.Join(r.dir.Common, "config"), 0)
	if err == nil && r.config.Bool("extensions.worktreeconfig", false) {
		err = r.read(filepath.Join(r.dir.Own, "config.worktree"), 0)
	}
	if err != nil {
		return err
	}
	return r.apply("", slices.DeleteFunc(environmentSettings(), func(s setting) bool { return describesFormat(s.key) }), 0)
}

// describesFormat tells the keys that count only in a repository's own file.
func describesFormat(key string) bool {
	return strings.HasPrefix(key, "extensions.") || key == "core.repositoryformatversion" || key == "core.bare"
}

// systemFile is the configuration of the installed Git, or "". Git for Windows
// and Homebrew keep it under their own folders, and the former turns on
// core.autocrlf and Git LFS there.
func systemFile() string {
	if isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		return ""
	}
	if file := os.Getenv("GIT_CONFIG_SYSTEM"); file != "" {
		return file
	}
	if git, err := exec.LookPath("git"); err == nil {
		for _, prefix := range []string{"../..", "../../.."} { // of bin/git or cmd/git.exe, and of mingw64/bin/git.exe
			if file := filepath.Join(git, prefix, "etc", "gitconfig"); exists(file) {
				return file
			}
		}
	}
	return "/etc/gitconfig"
}

func (r *configReader) read(path string, depth int) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || depth > maxIncludeDepth {
		return nil
	}
	var settings []setting
	if err == nil {
		settings, err = parseConfig(string(text))
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return r.apply(path, settings, depth)
}

func (r *configReader) apply(file string, settings []setting, depth int) error {
	for _, s := range settings {
		if strings.HasPrefix(s.key, "remote.") && strings.HasSuffix(s.key, ".url") {
			r.urls = append(r.urls, s.value)
			if r.config[s.key] != "" && s.value != "" { // Git fetches from the first. An empty one starts the list again.
				continue
			}
		}
		r.config[s.key] = s.value
		if !r.includes(file, s.key) {
			continue
		}
		if err := r.read(besides(file, s.value), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// includes reports whether a key in a file names another file that is to be read.
func (r *configReader) includes(file, key string) bool {
	conditional, isConditional := strings.CutPrefix(key, "includeif.")
	condition, isPath := strings.CutSuffix(conditional, ".path")
	if !isConditional || !isPath {
		return key == "include.path"
	}
	switch kind, pattern, _ := strings.Cut(condition, ":"); kind {
	case "gitdir", "gitdir/i":
		return r.liesIn(file, pattern, kind == "gitdir/i")
	case "onbranch":
		branch := branchNamedIn(filepath.Join(r.dir.Own, "HEAD"), "ref: ")
		return branch != "" && matches(withAllBelow(pattern), branch)
	case "hasconfig":
		pattern, isOfURLs := strings.CutPrefix(pattern, "remote.*.url:")
		r.asksForURLs = true
		return isOfURLs && slices.ContainsFunc(r.knownURLs, func(url string) bool { return matches(pattern, url) })
	}
	return false
}

func (r *configReader) liesIn(file, pattern string, ignoresCase bool) bool {
	if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
		pattern = realPath(expandHome("~/")) + "/" + rest
	} else if rest, isBeside := strings.CutPrefix(pattern, "./"); isBeside {
		pattern = filepath.ToSlash(filepath.Dir(realPath(file))) + "/" + rest
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	pattern = withAllBelow(pattern)
	return slices.ContainsFunc(r.ownPaths, func(path string) bool {
		path = filepath.ToSlash(path)
		return matches(pattern, path) || (ignoresCase && matches(strings.ToLower(pattern), strings.ToLower(path)))
	})
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return filepath.ToSlash(path)
}

func withAllBelow(pattern string) string {
	if strings.HasSuffix(pattern, "/") {
		return pattern + "**"
	}
	return pattern
}

// matches is Git's wildmatch, which has no {a,b}, and whose "a/**" does not match a itself.
func matches(pattern, path string) bool {
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*"
	}
	isMatch, _ := doublestar.Match(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pattern), path) // a bad pattern matches nothing
	return isMatch
}

func besides(file, path string) string {
	path = expandHome(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// parameter matches what `git -c` passes on to the commands that it starts: 'key'='value', 'key'= or 'key=value'.
var parameter = regexp.MustCompile(`'((?:[^']|'\\['!]')*)'(?:=(?:(')((?:[^']|'\\['!]')*)')?)?`)

// environmentSettings override those of every file.
func environmentSettings() (settings []setting) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset means none
	for i := range count {
		key, isSet := os.LookupEnv(fmt.Sprint("GIT_CONFIG_KEY_", i))
		if !isSet {
			break
		}
		settings = append(settings, setting{foldKey(key), os.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
	}
	unquote := strings.NewReplacer(`'\''`, "'", `'\!'`, "!")
	for _, match := range parameter.FindAllStringSubmatch(os.Getenv("GIT_CONFIG_PARAMETERS"), -1) {
		key, value, hasValue := match[1], match[3], match[2] != ""
		if strings.HasSuffix(match[0], "'") && !hasValue {
			key, value, hasValue = strings.Cut(key, "=")
		}
		if !hasValue {
			value = "true"
		}
		settings = append(settings, setting{foldKey(unquote.Replace(key)), unquote.Replace(value)})
	}
	return settings
}

// foldKey puts all but the subsection in lower case.
func foldKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}
