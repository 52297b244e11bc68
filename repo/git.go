package repo

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/galley-cms/galley/repo/internal/gitcommand"
)

// Git runs the git command on the repository with the given input, and returns
// its output. What it writes is synced, and it starts no housekeeping, hook or
// prompt. Serving, reading and committing never call this.
func (r *Repo) Git(ctx context.Context, input string, args ...string) (string, error) {
	return r.git(ctx, func(*os.Process) {}, input, args...)
}

func (s *storage) git(ctx context.Context, started func(*os.Process), input string, args ...string) (string, error) {
	cmd := gitcommand.New(ctx, append([]string{"--git-dir", s.dir.Own}, args...)...)
	var out, complaints bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaints
	err := cmd.Start()
	if err == nil {
		started(cmd.Process)
		err = cmd.Wait()
	}
	if err != nil {
		return out.String(), fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaints.Bytes()))
	}
	return out.String(), nil
}
