package preview

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/builds/built"
)

// marksKey is the query that asks for a page with its differences marked.
const marksKey = "galley-marks"

// Marked returns the address at which a page of a preview has its differences marked, from the first on.
func Marked(address string) string {
	if address == "" {
		return ""
	}
	return address + "?" + marksKey + "#" + built.FirstMark
}

const (
	withScripts    = "form-action 'self'"
	withoutScripts = "script-src 'none'; object-src 'none'; form-action 'none'"
)

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("X-Robots-Tag", "noindex, nofollow")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "private, no-cache")
	header.Set("Content-Security-Policy", withoutScripts)
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "A preview can only be read.", http.StatusMethodNotAllowed)
		return
	}
	token, prefix, address := s.tokenIn(r.Host), "", r.URL.Path
	if token == "" {
		token, address, _ = strings.Cut(strings.TrimPrefix(address, "/"), "/")
		prefix, address = "/"+token, "/"+address
	}
	found := s.find(token)
	if found == nil || r.Header.Get("Service-Worker") != "" { // which would go on serving it after its end
		http.Error(w, "There is no such preview. One ends when its change is merged or closed.", http.StatusNotFound)
		return
	}
	isMarked := r.URL.Query().Has(marksKey)
	if host := s.ownHost(r, token); host != "" && prefix != "" && !isMarked {
		http.Redirect(w, r, (&url.URL{Scheme: "http", Host: host, Path: address, RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
		return
	}
	if prefix == "" && !isMarked { // a script might draw the page again, without the marks
		header.Set("Content-Security-Policy", withScripts)
	}
	site := servedSite{found, rewriter{found.Output.Base, prefix}, isMarked}
	if err := site.serve(w, r, address); err != nil {
		s.log.Warn("could not serve a preview", "error", err)
		http.Error(w, "This preview's files are gone. Build the change again.", http.StatusNotFound)
	}
}

// servedSite is a preview as one request reaches it.
type servedSite struct {
	*builds.Preview
	rewriter
	isMarked bool
}

func (s servedSite) serve(w http.ResponseWriter, r *http.Request, address string) error {
	file := s.Output.Find(address)
	isFolder := path.Base(file) == "index.html" && path.Base(address) != "index.html" && path.Base(address) != "index"
	switch {
	case address == "/" && s.base.Path != "/":
		s.redirect(w, r, s.base.Path)
	case isFolder && !strings.HasSuffix(address, "/"): // or its relative links would miss
		s.redirect(w, r, s.Output.URL(file))
	case file != "":
		return s.serveFile(w, r, file)
	case s.Output.Files["404.html"] != "":
		page, err := s.page("404.html")
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(page) // the client has gone
	default:
		http.Error(w, "The built site has nothing at this address.", http.StatusNotFound)
	}
	return nil
}

func (s servedSite) redirect(w http.ResponseWriter, r *http.Request, address string) {
	http.Redirect(w, r, (&url.URL{Path: s.prefix + address, RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
}

func (s servedSite) serveFile(w http.ResponseWriter, r *http.Request, file string) error {
	digest := s.Output.Files[file]
	var content io.ReadSeeker
	switch {
	case built.IsPage(file):
		page, err := s.page(file)
		if err != nil {
			return err
		}
		content = bytes.NewReader(page)
	case path.Ext(file) == ".css":
		styles, err := s.Store.Text(digest)
		if err != nil {
			return err
		}
		content = strings.NewReader(s.styles(string(styles)))
		w.Header().Set("ETag", `"`+string(digest)+`"`)
	default:
		stored, err := os.Open(s.Store.Path(digest))
		if err != nil {
			return err
		}
		defer stored.Close()
		content = stored
		w.Header().Set("ETag", `"`+string(digest)+`"`)
	}
	http.ServeContent(w, r, file, time.Time{}, content)
	return nil
}

func (s servedSite) page(file string) ([]byte, error) {
	page, err := s.Store.Text(s.Output.Files[file])
	if err == nil && s.isMarked && s.Other != nil && s.Other.Files[file] != "" {
		var other []byte
		other, err = s.Store.Text(s.Other.Files[file])
		page = built.Mark(page, other, s.Side == builds.After)
	}
	return s.html(page), err
}
