// Package githttp serves the live branch over Git's HTTP protocol, read-only.
package githttp

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/excerpt"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/server"
)

// Path is the repository's address on a server.
const Path = "/site.git"

const (
	service = "git-upload-pack"
	// maxRequestBytes holds some 200,000 commit ids.
	maxRequestBytes = 10 << 20
	// patience bounds one clone.
	patience = 6 * time.Hour
	// maxRunning bounds the git processes; further requests wait.
	maxRunning = 8
)

// Server answers `git clone` and `git fetch`.
type Server struct {
	Site         *core.Site
	Authenticate func(token string) (*access.Caller, error)
	// URL returns where clients reach the site.
	URL func() string

	running chan struct{}
	large   largeFiles
}

// Routes returns the endpoints of the repository.
func (s *Server) Routes() []server.Route {
	s.running = make(chan struct{}, maxRunning)
	return []server.Route{
		s.guard(http.MethodGet, "/info/refs", s.advertise),
		s.guard(http.MethodPost, "/"+service, s.fetch),
		s.guard(http.MethodPost, "/info/lfs/objects/batch", s.listLarge),
		s.guard(http.MethodGet, "/info/lfs/objects/{id}", s.sendLarge),
	}
}

// guard replies to refusals in plain text, which Git shows to its user.
func (s *Server) guard(method, path string, handle func(http.ResponseWriter, *http.Request) error) server.Route {
	return server.Route{Method: method, Path: Path + path, Public: true, MaxBodyBytes: maxRequestBytes, Handle: func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
		w.Header().Set("Cache-Control", "no-store")
		err := s.authorize(r)
		if err == nil {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience)) // a writer without deadlines needs none
			err = handle(w, r)
		}
		refusal, is := err.(*fault.Error) //nolint:errorlint // faults are made in this package and not wrapped
		if !is {
			return err
		}
		if refusal.Code.Status() == http.StatusUnauthorized {
			w.Header().Set("WWW-Authenticate", `Basic realm="Galley"`)
		}
		http.Error(w, refusal.Message, refusal.Code.Status())
		return nil
	}}
}

func (s *Server) authorize(r *http.Request) error {
	_, token, isBasic := r.BasicAuth()
	if scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		token = strings.TrimSpace(rest)
	} else if !isBasic {
		return fault.New(fault.NotAuthenticated, "Give a token that has the scope %s as the password.", access.TransferExport)
	}
	caller, err := s.Authenticate(token)
	if err != nil {
		return err
	}
	if err := caller.RequireRole(access.Admin, "clone the site"); err != nil {
		return err
	}
	return caller.RequireScope(access.TransferExport)
}

func versionOf(r *http.Request) int {
	if strings.Contains(r.Header.Get("Git-Protocol"), "version=2") {
		return 2
	}
	return 0
}

// withExcerpt lends use a repository that has only the given commit's history.
func (s *Server) withExcerpt(r *http.Request, live *history.State, use func(*excerpt.Excerpt) error) error {
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-r.Context().Done():
		return r.Context().Err()
	}
	e, err := excerpt.Of(s.Site.Dir(), s.Site.Branch, live.Head())
	if err != nil {
		return err
	}
	defer e.Close()
	return use(e)
}

func (s *Server) advertise(w http.ResponseWriter, r *http.Request) error {
	if r.URL.Query().Get("service") != service {
		return fault.New(fault.InsufficientPermissions, "This address is for clone and fetch only. Push to the site's own remote.")
	}
	return s.withExcerpt(r, s.Site.Live().State, func(e *excerpt.Excerpt) error {
		var reply strings.Builder
		if versionOf(r) != 2 {
			const greeting = "# service=" + service + "\n"
			fmt.Fprintf(&reply, "%04x%s0000", lengthBytes+len(greeting), greeting)
		}
		if err := e.UploadPack(r.Context(), versionOf(r), nil, &reply); err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/x-"+service+"-advertisement")
		_, err := io.WriteString(w, reply.String())
		return err
	})
}

func (s *Server) fetch(w http.ResponseWriter, r *http.Request) (err error) {
	body := io.Reader(r.Body)
	if r.Header.Get("Content-Encoding") == "gzip" {
		body, err = gzip.NewReader(body)
		if err != nil {
			return errMalformed
		}
	}
	live := s.Site.Live().State
	request, err := screen(io.LimitReader(body, maxRequestBytes), live)
	if err != nil {
		return err
	}
	return s.withExcerpt(r, live, func(e *excerpt.Excerpt) error {
		w.Header().Set("Content-Type", "application/x-"+service+"-result")
		return e.UploadPack(r.Context(), versionOf(r), request, flushing{w})
	})
}

// flushing passes Git's progress and keep-alive packets on at once.
type flushing struct{ http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	n, err := f.ResponseWriter.Write(data)
	if err == nil {
		err = http.NewResponseController(f.ResponseWriter).Flush()
	}
	return n, err
}
