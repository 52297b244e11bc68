package excerpt

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley-cms/galley/repo/internal/gitcommand"
)

// settings keep Git's memory flat whatever the size of the media.
const settings = `[core]
	repositoryformatversion = 0
	bare = true
	bigFileThreshold = 1m
	packedGitWindowSize = 8m
	packedGitLimit = 64m
[pack]
	compression = 1
	windowMemory = 32m
`

// bare is the folder of a repository that only this package uses.
type bare string

// create makes the repository, with files given as path, content, path, content. One of them is the branch.
func (b bare) create(branch string, files ...string) error {
	if err := os.MkdirAll(b.path("objects/pack"), 0o700); err != nil {
		return err
	}
	for file := range slices.Chunk(append(files, "config", settings, "HEAD", "ref: refs/heads/"+branch+"\n"), 2) {
		if err := os.MkdirAll(filepath.Dir(b.path(file[0])), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(b.path(file[0]), []byte(file[1]), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (b bare) path(name string) string { return filepath.Join(string(b), filepath.FromSlash(name)) }

// command runs with nothing of the user's configuration or environment for Git.
func (b bare) command(ctx context.Context, args ...string) *gitcommand.Command {
	cmd := gitcommand.New(ctx, args...)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Dir, cmd.Env = string(b), append(cmd.Env, "GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	return cmd
}
