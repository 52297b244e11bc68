package rig

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
	"github.com/galley-cms/galley/repo/gitdir"
)

// Site is a scratch folder, which is or will be a site, and its server if one runs.
type Site struct {
	*Rig
	Dir string
	// Token is an admin agent's, which writes directly. A blank site has none.
	Token string

	server     *server
	ownerToken *oauth2.Token
}

// Blank returns an empty folder.
func (r *Rig) Blank() (*Site, error) {
	dir, err := os.MkdirTemp(r.scratch, "")
	return &Site{Rig: r, Dir: dir}, err
}

// Empty returns a site without content.
func (r *Rig) Empty() (*Site, error) {
	return r.prepare(func(s *Site) error {
		_, err := s.Galley("init", "--empty")
		return err
	})
}

// Generate returns a generated site.
func (r *Rig) Generate(spec synth.Spec) (*Site, error) {
	r.Say("generating %d entries", spec.Entries)
	defer debug.FreeOSMemory()
	return r.prepare(func(s *Site) error { return spec.Generate(r.ctx, s.Dir) })
}

// Copy returns a copy of a site, adopted if it was not one. Of a repository it
// takes only what is committed, and so no account, webhook, plugin or remote.
func (r *Rig) Copy(dir string) (*Site, error) {
	r.Say("copying %s", dir)
	return r.prepare(func(s *Site) error {
		err := s.fillFrom(dir)
		if err == nil {
			_, err = s.Galley("init")
		}
		return err
	})
}

func (s *Site) fillFrom(dir string) error {
	given, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if found, err := gitdir.Find(dir); err == nil {
		top := cmp.Or(found.Work, found.Common)
		if info, err := os.Stat(top); err == nil && os.SameFile(info, given) {
			return s.Clone(top)
		}
	}
	return os.CopyFS(s.Dir, os.DirFS(dir))
}

// Clone fills a blank site from a repository at an absolute path, and forgets where that is.
func (s *Site) Clone(from string) error {
	return s.GitAll([]string{"clone", "--quiet", "--no-hardlinks", from, "."}, []string{"remote", "remove", "origin"})
}

func (r *Rig) prepare(fill func(*Site) error) (*Site, error) {
	s, err := r.Blank()
	if err == nil {
		err = fill(s)
	}
	if err == nil {
		err = s.admit()
	}
	return s, err
}

// admit makes the accounts of the owner and of the agent.
func (s *Site) admit() error {
	if _, err := s.Galley("user", "add", owner, "--role", "admin"); err != nil {
		return err
	}
	token, err := s.Galley("token", "create", "bench-agent", "--role", "admin", "--scopes", "admin", "--direct")
	s.Token = strings.TrimSpace(string(token.Body))
	return err
}

// Discard stops the site's server and removes its folder.
func (s *Site) Discard() error { return errors.Join(s.Stop(), os.RemoveAll(s.Dir)) }

// Galley runs a command on the site.
func (s *Site) Galley(args ...string) (Reply, error) { return run(s.command(s.galley, s.Dir, args...)) }

// Git runs git on the site.
func (s *Site) Git(args ...string) (Reply, error) { return s.GitWith(nil, args...) }

// GitWith is Git with standard input.
func (s *Site) GitWith(input io.Reader, args ...string) (Reply, error) {
	cmd := s.command("git", s.Dir, append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Stdin = input
	return run(cmd)
}

// GitAll runs one git command after another.
func (s *Site) GitAll(commands ...[]string) error {
	for _, args := range commands {
		if _, err := s.Git(args...); err != nil {
			return err
		}
	}
	return nil
}

// Head returns the commit that is checked out.
func (s *Site) Head() (string, error) {
	head, err := s.Git("rev-parse", "HEAD")
	return strings.TrimSpace(string(head.Body)), err
}

// Write puts a file in the site's folder, by its slash-separated path.
func (s *Site) Write(name, text string) error {
	file := filepath.Join(s.Dir, filepath.FromSlash(name))
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666))
}
