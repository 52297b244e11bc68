package gitdir

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"
)

// maxIncludeDepth is Git's own limit on files that include files.
const maxIncludeDepth = 10

// Config is Git's configuration for a repository: system, user, then its own.
// Keys are "section.name" or "section.subsection.name", in lower case but for
// the subsection.
type Config map[string]string

func readConfig(d *Dir) (Config, error) {
	c := Config{}
	outer := []string{systemFile(), os.Getenv("GIT_CONFIG_GLOBAL")}
	if outer[1] == "" {
		outer = append(outer[:1], userFile("config"), expandHome("~/.gitconfig"))
	}
	for _, path := range outer {
		_ = c.read(path, 0) // these only give defaults, which a repository can do without
	}
	if err := c.read(filepath.Join(d.Common, "config"), 0); err != nil {
		return nil, err
	}
	if c.Bool("extensions.worktreeconfig", false) {
		return c, c.read(filepath.Join(d.Own, "config.worktree"), 0)
	}
	return c, nil
}

// systemFile is the configuration of the installed Git, or "". Git for Windows
// and Homebrew keep it under their own folders, and the former turns on
// core.autocrlf and Git LFS there.
func systemFile() string {
	if off := os.Getenv("GIT_CONFIG_NOSYSTEM"); off != "" && isTrue(off) {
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

func (c Config) read(path string, depth int) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || depth > maxIncludeDepth {
		return nil
	}
	parsed := gitconfig.New()
	if err == nil {
		err = gitconfig.NewDecoder(bytes.NewReader(text)).Decode(parsed)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	for _, section := range parsed.Sections {
		name := strings.ToLower(section.Name)
		for _, option := range section.Options {
			if name == "include" {
				err = errors.Join(err, c.read(besides(path, option.Value), depth+1))
			}
			c[name+"."+strings.ToLower(option.Key)] = option.Value
		}
		for _, sub := range section.Subsections {
			for _, option := range sub.Options {
				c[name+"."+sub.Name+"."+strings.ToLower(option.Key)] = option.Value
			}
		}
	}
	return err
}

func besides(file, path string) string {
	path = expandHome(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

func expandHome(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		home, _ := os.UserHomeDir()                                 // without one, the file is simply not found
		return filepath.Join(cmp.Or(os.Getenv("HOME"), home), rest) // Git goes by HOME on Windows too
	}
	return path
}

// userFile is the default place of one of the user's Git files.
func userFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")), "git", name)
}

// UserFile returns the file that key names, or Git's default for it.
func (c Config) UserFile(key, name string) string { return cmp.Or(expandHome(c[key]), userFile(name)) }

// Bool reads a boolean as Git does.
func (c Config) Bool(key string, unset bool) bool {
	text, set := c[key]
	if !set {
		return unset
	}
	return isTrue(text)
}

func isTrue(text string) bool {
	switch strings.ToLower(text) {
	case "false", "no", "off", "0":
		return false
	}
	return true
}

func (c Config) checkWritable() error {
	for key, text := range c {
		extension, isExtension := strings.CutPrefix(key, "extensions.")
		text = strings.ToLower(text)
		switch {
		case extension == "partialclone", strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".promisor") && c.Bool(key, false):
			return unsafe("is a partial clone, which lacks the files of old revisions", "clone it again without --filter")
		case !isExtension:
		case extension == "objectformat" && text != "sha1", extension == "compatobjectformat":
			return unsafe("uses SHA-256 object names", "use a repository made with `git init --object-format=sha1`")
		case extension == "refstorage" && text != "files":
			return unsafe("keeps its branches in a reftable", "run `git refs migrate --ref-format=files`")
		case !harmlessExtensions[extension] && c["core.repositoryformatversion"] != "0":
			return unsafe("uses the Git extension "+extension, "use a fresh clone of it")
		}
	}
	return nil
}

var harmlessExtensions = map[string]bool{
	"objectformat": true, "refstorage": true, "noop": true, "worktreeconfig": true, "relativeworktrees": true,
}

func unsafe(fact, remedy string) error {
	return fmt.Errorf("this repository %s, so Galley cannot write it safely; %s", fact, remedy)
}
