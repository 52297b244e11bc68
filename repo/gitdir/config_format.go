package gitdir

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// HasOtherObjects reports whether only Git itself can read the repository's objects.
func (c Config) HasOtherObjects() bool { return c.usesSHA256() || c.unknownExtension() != "" }

func (c Config) usesSHA256() bool {
	format := strings.ToLower(c["extensions.objectformat"])
	return (format != "" && format != "sha1") || c["extensions.compatobjectformat"] != ""
}

func (c Config) usesReftable() bool {
	format := strings.ToLower(c["extensions.refstorage"])
	return format != "" && format != "files"
}

// promisor returns a remote from which a partial clone fetches what it lacks, or "".
func (c Config) promisor() string {
	for _, key := range slices.Sorted(maps.Keys(c)) {
		setting, isRemote := strings.CutPrefix(key, "remote.")
		name, isPromisor := strings.CutSuffix(setting, ".promisor")
		if isRemote && isPromisor && c.Bool(key, false) {
			return name
		}
	}
	return c["extensions.partialclone"]
}

var knownExtensions = []string{"objectformat", "refstorage", "partialclone", "noop", "worktreeconfig", "relativeworktrees"}

func (c Config) unknownExtension() string {
	for key := range c {
		extension, isExtension := strings.CutPrefix(key, "extensions.")
		if isExtension && !slices.Contains(knownExtensions, extension) && c["core.repositoryformatversion"] != "0" {
			return extension
		}
	}
	return ""
}

// CheckWritable returns why Galley cannot write the repository, with the commands that convert it.
func (c Config) CheckWritable() error {
	switch {
	case c.usesSHA256():
		return unsafe("uses SHA-256 object names", "make a SHA-1 copy, whose commits have other ids and no signatures, with "+
			"`GIT_DEFAULT_REF_FORMAT=files git init --object-format=sha1 -b \"$(git branch --show-current)\" ../site-sha1 && "+
			"git fast-export --branches --tags --signed-tags=strip | git -C ../site-sha1 fast-import && git -C ../site-sha1 reset --hard`")
	case c.usesReftable():
		return unsafe("keeps its branches in a reftable", "run `git refs migrate --ref-format=files`")
	case c.promisor() != "":
		return unsafe("is a partial clone, which lacks the files of old revisions", "run `"+c.completion()+"`")
	case c.unknownExtension() != "":
		return unsafe("uses the Git extension "+c.unknownExtension(), "make a plain copy with `git clone --no-local . ../site-plain`")
	}
	return nil
}

// completion returns the commands that make a partial clone whole.
func (c Config) completion() string {
	remote := c.promisor()
	commands := []string{"git fetch --refetch --no-filter " + remote}
	for _, key := range []string{"remote." + remote + ".partialclonefilter", "remote." + remote + ".promisor", "extensions.partialclone"} {
		if _, isSet := c[key]; isSet {
			commands = append(commands, "git config --unset "+key)
		}
	}
	return strings.Join(commands, " && ")
}

func unsafe(fact, remedy string) error {
	return fmt.Errorf("this repository %s, so Galley cannot write it safely; %s", fact, remedy)
}
