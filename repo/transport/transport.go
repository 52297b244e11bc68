// Package transport fetches and pushes with the git command, so that people's
// credential helpers and SSH settings work. It moves no local branch.
package transport

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/internal/gitcommand"
	"github.com/galley-cms/galley/repo/odb"
)

// patience bounds one command, and so a remote that accepts a connection and says nothing.
const patience = 10 * time.Minute

// Login is a user and password for the HTTP addresses below one origin.
type Login struct{ Origin, User, Password string }

// Remote is another repository.
type Remote struct {
	// GitDir is this repository's, and WorkDir is where a relative address starts.
	GitDir, WorkDir string
	// Address is a remote's name, or a URL.
	Address string
	// Name is the folder of refs/remotes that holds what was fetched.
	Name string
	// Login, if set, is asked before each command.
	Login func(context.Context) (Login, error)
}

// Redact removes the credentials from any HTTP addresses in a text.
func Redact(text string) string { return gitcommand.Redact(text) }

// environment returns further variables. They carry settings, and the login, where other users cannot read them.
func (r *Remote) environment(ctx context.Context) ([]string, error) {
	settings := [][2]string{{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "60"}}
	if r.Login != nil {
		login, err := r.Login(ctx)
		if err != nil {
			return nil, err
		}
		basic := base64.StdEncoding.EncodeToString([]byte(login.User + ":" + login.Password))
		settings = append(settings, [2]string{"http." + login.Origin + "/.extraHeader", "Authorization: Basic " + basic})
	}
	inherited, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset means none
	env := []string{"GIT_CONFIG_COUNT=" + strconv.Itoa(inherited+len(settings))}
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", inherited+i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", inherited+i, setting[1]))
	}
	return env, nil
}

func (r *Remote) git(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	env, err := r.environment(ctx)
	if err != nil {
		return "", err
	}
	if r.GitDir != "" {
		env = append(env, "GIT_DIR="+r.GitDir)
	}
	cmd := gitcommand.New(ctx, args...)
	cmd.Dir, cmd.Env = r.WorkDir, append(cmd.Env, env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // on which Git removes its locks
	return cmd.Output()
}

// URLs returns where a named remote is fetched from and pushed to. They may hold credentials.
func (r *Remote) URLs(ctx context.Context) (fetch string, push []string, err error) {
	fetch, err = r.git(ctx, "remote", "get-url", "--", r.Address)
	if err != nil {
		return "", nil, err
	}
	all, err := r.git(ctx, "remote", "get-url", "--push", "--all", "--", r.Address)
	return strings.TrimSpace(fetch), strings.Split(strings.TrimSpace(all), "\n"), err
}

// Clone makes dir a clone of the remote.
func (r *Remote) Clone(ctx context.Context, dir string) error {
	_, err := r.git(ctx, "clone", "--quiet", "--origin=origin", "--config=core.splitIndex=false", "--", r.Address, dir)
	return err
}

func (r *Remote) tracking() string { return "refs/remotes/" + r.Name + "/" }

// Fetch gets the branches whose names start with any of the prefixes, and returns Heads.
func (r *Remote) Fetch(ctx context.Context, prefixes ...string) (map[string]odb.Hash, error) {
	args := []string{"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", r.Address}
	for _, prefix := range prefixes { // a pattern, unlike a name, may match nothing
		args = append(args, "+refs/heads/"+prefix+"*:"+r.tracking()+prefix+"*")
	}
	if _, err := r.git(ctx, args...); err != nil {
		return nil, err
	}
	return r.Heads(ctx)
}

// Heads returns the remote's branches as they were last fetched.
func (r *Remote) Heads(ctx context.Context) (map[string]odb.Hash, error) {
	return r.branches(ctx, r.tracking(), "for-each-ref", "--format=%(objectname)%09%(refname)", r.tracking())
}

// List returns the branches that the remote has now. It fetches nothing.
func (r *Remote) List(ctx context.Context) (map[string]odb.Hash, error) {
	return r.branches(ctx, "refs/heads/", "ls-remote", "--heads", "--", r.Address)
}

// branches runs a command that lists commits with their refs, all of which lie in folder.
func (r *Remote) branches(ctx context.Context, folder string, args ...string) (map[string]odb.Hash, error) {
	out, err := r.git(ctx, args...)
	heads := map[string]odb.Hash{}
	for line := range strings.Lines(out) {
		id, branch, _ := strings.Cut(strings.TrimSpace(line), "\t"+folder)
		heads[branch] = plumbing.NewHash(id)
	}
	return heads, err
}

// PushLarge uploads the Git LFS files of a commit, as the pre-push hook would. It needs git-lfs.
func (r *Remote) PushLarge(ctx context.Context, commit odb.Hash) error {
	_, err := r.git(ctx, "lfs", "push", "--", r.Address, commit.String())
	return err
}

// FetchLarge downloads the Git LFS files of a commit. It needs git-lfs.
func (r *Remote) FetchLarge(ctx context.Context, commit odb.Hash) error {
	_, err := r.git(ctx, "lfs", "fetch", "--", r.Address, commit.String())
	return err
}
