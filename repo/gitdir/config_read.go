package gitdir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg"
)

// readConfig asks Git, which alone knows all of its files, conditions and spellings.
// ownAsGiven is d.Own by the path that the user came, which a condition may name.
func readConfig(d *Dir, ownAsGiven string) (Config, error) {
	const gitDied = 128
	out, err := exec.Command("git", "--git-dir", ownAsGiven, "config", "--list", "--show-scope", "-z").Output()
	if exit, is := errors.AsType[*exec.ExitError](err); is && exit.ExitCode() == gitDied {
		return nil, fmt.Errorf("read Git's configuration: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	c, hasOwn := Config{}, false
	for fields := strings.Split(string(out), "\x00"); len(fields) > 1; fields = fields[2:] {
		isOwn := fields[0] == "local" || fields[0] == "worktree"
		key, value, hasValue := strings.Cut(fields[1], "\n")
		c.set(key, value, hasValue, isOwn)
		hasOwn = hasOwn || isOwn
	}
	if err != nil || !hasOwn { // Git is missing, or passes over a repository whose format it does not know
		return readWithoutGit(d)
	}
	return c, nil
}

// set notes a setting. isOwn says that it comes from the repository's own files.
func (c Config) set(key, value string, hasValue, isOwn bool) {
	describesFormat := strings.HasPrefix(key, "extensions.") || key == "core.repositoryformatversion" || key == "core.bare"
	isFurtherURL := strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") && c[key] != "" && value != ""
	switch {
	case describesFormat && !isOwn:
	case isFurtherURL: // Git fetches from the first. An empty one starts the list again.
	case hasValue:
		c[key] = value
	default:
		c[key] = "true"
	}
}

// readWithoutGit reads the usual files, with what they include unconditionally.
func readWithoutGit(d *Dir) (Config, error) {
	c, system := Config{}, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")
	if isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		system = ""
	}
	outer := []string{system, userFile("config"), expandHome("~/.gitconfig")}
	if global, isSet := os.LookupEnv("GIT_CONFIG_GLOBAL"); isSet {
		outer = []string{system, global}
	}
	for _, file := range outer {
		_ = c.read(file, false, 0) // these only give defaults, which a repository can do without
	}
	err := c.read(filepath.Join(d.Common, "config"), true, 0)
	if err == nil && c.Bool("extensions.worktreeconfig", false) {
		err = c.read(filepath.Join(d.Own, "config.worktree"), true, 0)
	}
	return c, err
}

func (c Config) read(file string, isOwn bool, depth int) error {
	const maxIncludeDepth = 10 // as in Git
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || depth > maxIncludeDepth {
		return nil
	} else if err != nil {
		return err
	}
	settings := strings.NewReader(strings.TrimPrefix(string(text), "\ufeff"))
	err = gcfg.ReadWithCallback(settings, func(section, subsection, name, value string, isAlone bool) error {
		if name == "" { // a section's header
			return nil
		}
		key := strings.TrimSuffix(strings.ToLower(section)+"."+subsection, ".") + "." + strings.ToLower(name)
		c.set(key, value, !isAlone, isOwn)
		if key == "include.path" {
			return c.read(beside(file, expandHome(value)), isOwn, depth+1)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("read %s: %w", file, err)
	}
	return nil
}
