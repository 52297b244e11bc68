package transport

import (
	"context"
	"strings"

	"github.com/galley-cms/galley/repo/odb"
)

// List returns the commit of each branch that the remote has now. It fetches nothing.
func (r *Remote) List(ctx context.Context) (map[string]string, error) {
	out, err := r.git(ctx, "ls-remote", "--heads", "--", r.Address)
	heads := map[string]string{}
	for line := range strings.Lines(out) {
		id, branch, _ := strings.Cut(strings.TrimSpace(line), "\trefs/heads/")
		heads[branch] = id
	}
	return heads, err
}

// TryPush goes as far in making a branch as the remote's check of credentials, and sends nothing.
func (r *Remote) TryPush(ctx context.Context, branch string, to odb.Hash) error {
	return r.push(ctx, to.String()+":refs/heads/"+branch, "--dry-run")
}
