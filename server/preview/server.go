// Package preview serves built sites, on an origin that is not the console's.
//
// A preview is reached in one of two ways. Under a host name of its own, TOKEN.HOST, it is served as it was built, scripts
// and all. Under HOST/TOKEN its addresses are rewritten and no script runs, since it then shares an origin with the others.
package preview

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/server"
)

// Options say where previews are served. With neither, that is a free port beside the console's, unless a proxy is in between.
type Options struct {
	// URL is an origin that leads to this server. If its host begins with "*.", each preview gets a name there.
	URL string
	// Listen is an address for previews alone. Without it, requests for URL are told from the console's by their Host.
	Listen string
}

// Console is where the rest of the server is.
type Console struct {
	URL     string
	Proxied bool
}

// Server is an http.Handler. Its methods are safe on any goroutine.
type Server struct {
	find func(token string) *builds.Preview
	log  *slog.Logger
	// listen is the address of its own, or "".
	listen string
	// public is Options.URL without its "*.", or nil.
	public   *url.URL
	wildcard bool
	console  *url.URL

	mu sync.Mutex
	// address is nil until it listens.
	address net.Addr
	web     *http.Server
}

// New returns a server for the previews that find knows. It opens a free port only once a preview needs one.
func New(options Options, console Console, find func(token string) *builds.Preview, log *slog.Logger) (*Server, error) {
	s := &Server{find: find, log: log, listen: options.Listen}
	var err error
	s.console, err = url.Parse(console.URL)
	if err != nil {
		return nil, err
	}
	if options.URL != "" {
		if err := s.setPublic(options.URL); err != nil {
			return nil, err
		}
	} else if s.listen == "" && !console.Proxied {
		s.listen = net.JoinHostPort(s.console.Hostname(), "0")
	}
	s.web = &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError),
	}
	if options.Listen != "" {
		if _, err := s.open(); err != nil {
			return nil, fmt.Errorf("--preview-listen: %w", err)
		}
	}
	return s, nil
}

func (s *Server) setPublic(address string) error {
	public, err := url.Parse(strings.TrimSuffix(address, "/"))
	if err != nil || public.Hostname() == "" || (public.Scheme != "http" && public.Scheme != "https") || public.RequestURI() != "/" {
		return fmt.Errorf("--preview-url must look like https://*.preview.example.com or https://preview.example.com, not %q", address)
	}
	public.Host, s.wildcard = strings.CutPrefix(strings.ToLower(public.Host), "*.")
	if !s.wildcard && hostOf(public.Host) == hostOf(s.console.Host) {
		return errors.New("--preview-url must not be the console's own address, or a previewed page could act as whoever is signed in")
	}
	s.public = public
	return nil
}

// hostOf returns a Host header in the form in which two can be compared.
func hostOf(host string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(host), ":443"), ":80")
}

// open returns the address that it listens on.
func (s *Server) open() (net.Addr, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.address != nil {
		return s.address, nil
	}
	listeners, err := server.Listen(s.listen)
	if err != nil {
		return nil, err
	}
	for _, listener := range listeners {
		go func() {
			if err := s.web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				s.log.Error("previews are no longer served", "error", err)
			}
		}()
	}
	s.address = listeners[0].Addr()
	return s.address, nil
}

// Close stops serving.
func (s *Server) Close() error { return s.web.Close() }

// Origin returns where previews are, as a source of a content security policy, or "" if they are not served.
func (s *Server) Origin() string { return s.at("*.", "") }

// URL returns the top of a preview, without a final slash, or "" if previews are not served.
func (s *Server) URL(token string) string { return s.at(token+".", "/"+token) }

func (s *Server) at(name, folder string) string {
	switch {
	case s.wildcard:
		return s.public.Scheme + "://" + name + s.public.Host
	case s.public != nil:
		return s.public.Scheme + "://" + s.public.Host + folder
	case s.listen == "":
		return ""
	}
	address, err := s.open()
	if err != nil {
		s.log.Error("could not open a port for previews; name one with --preview-listen", "error", err)
		return ""
	}
	return "http://" + address.String() + folder
}

// Claims reports whether a request to the console's port is for a preview.
func (s *Server) Claims(r *http.Request) bool {
	if s.public == nil {
		return false
	}
	if s.wildcard {
		return s.tokenIn(r.Host) != ""
	}
	return hostOf(r.Host) == hostOf(s.public.Host)
}

// tokenIn returns the token that a host name begins with, or "".
func (s *Server) tokenIn(host string) string {
	token, rest, _ := strings.Cut(hostOf(host), ".")
	isNamed := s.wildcard && rest == hostOf(s.public.Host)
	isLocal := s.public == nil && (&url.URL{Host: rest}).Hostname() == "localhost"
	if len(token) != builds.TokenLength || (!isNamed && !isLocal) {
		return ""
	}
	return token
}

// ownHost returns the host name of its own to send a browser to, or "".
func (s *Server) ownHost(r *http.Request, token string) string {
	asked, isPage := &url.URL{Host: r.Host}, r.Header.Get("Sec-Fetch-Dest") == "document"
	if s.public != nil || !server.KnowsLocalhost(r) || !isPage || !server.IsLoopback(asked.Hostname()) {
		return ""
	}
	return net.JoinHostPort(token+".localhost", asked.Port())
}
