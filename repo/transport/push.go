package transport

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/repo/odb"
)

// RejectedError is a push that reached the remote and was turned down.
type RejectedError struct {
	// Moved means that the branch is no longer where it was when fetched.
	Moved bool
	// Protected means that the branch takes commits only through pull requests.
	Protected bool
	Err       error
}

func (e *RejectedError) Error() string { return e.Err.Error() }

var (
	movedReason = regexp.MustCompile(`\[rejected\]|cannot lock ref|failed to update ref|incorrect old value`)
	// GitHub's, GitLab's and Gitea's words for it.
	protectedReason = regexp.MustCompile(`(?i)protected branch|through a pull request`)
)

// Push moves a remote branch forward to a commit. It never forces.
func (r *Remote) Push(ctx context.Context, branch string, to odb.Hash) error {
	return r.push(ctx, to.String()+":refs/heads/"+branch)
}

// Swap moves a remote branch only if it is at from. A zero from creates it, and a zero to deletes it.
func (r *Remote) Swap(ctx context.Context, branch string, from, to odb.Hash) error {
	text := func(h odb.Hash) string {
		if h.IsZero() {
			return ""
		}
		return h.String()
	}
	ref := "refs/heads/" + branch
	return r.push(ctx, text(to)+":"+ref, "--force-with-lease="+ref+":"+text(from))
}

func (r *Remote) push(ctx context.Context, refspec string, options ...string) error {
	args := append([]string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}, options...)
	out, err := r.git(ctx, append(args, "--", r.Address, refspec)...)
	if err == nil {
		return nil
	}
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "!") {
			said := err.Error() + " " + strings.TrimSpace(line[strings.LastIndexByte(line, '\t')+1:])
			return &RejectedError{Moved: movedReason.MatchString(said), Protected: protectedReason.MatchString(said), Err: errors.New(said)}
		}
	}
	return err
}

// TryPush goes as far in making a branch as the remote's check of credentials, and sends nothing.
func (r *Remote) TryPush(ctx context.Context, branch string, to odb.Hash) error {
	return r.push(ctx, to.String()+":refs/heads/"+branch, "--dry-run")
}
