package gitdir

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Config is Git's configuration for a repository: system, user, its own, then the environment's.
// Keys are "section.name" or "section.subsection.name", in lower case but for
// the subsection.
type Config map[string]string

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
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}
