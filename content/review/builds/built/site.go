package built

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley-cms/galley/repo/parallel"
)

// Output is a built site, and where it expects to be served.
type Output struct {
	Files Files `json:"files"`
	Base  Base  `json:"base"`
}

// Find returns the file that a common static host would serve at the path of a URL, or "".
func (o *Output) Find(urlPath string) string {
	name, isInside := strings.CutPrefix(urlPath+"/", o.Base.Path)
	if !isInside {
		return ""
	}
	return o.Files.find(strings.TrimSuffix(name, "/"))
}

func (f Files) find(name string) string {
	bare := strings.TrimSuffix(name, "/")
	for _, file := range [...]string{name, path.Join(bare, "index.html"), bare + ".html", path.Join(bare, "index.htm")} {
		if f[file] != "" {
			return file
		}
	}
	return ""
}

// URL returns the path, not escaped, at which a file is served.
func (o *Output) URL(file string) string {
	if path.Base(file) == "index.html" {
		file = strings.TrimSuffix(file, "index.html")
	}
	return o.Base.Path + file
}

// IsPage reports whether a file is HTML.
func IsPage(file string) bool {
	return strings.HasSuffix(file, ".html") || strings.HasSuffix(file, ".htm")
}

// Site is an Output with its pages read. It is for one goroutine.
type Site struct {
	Output
	pages map[string]*page
	// order lists the files of the pages.
	order     []string
	redirects redirectRules
	targets   map[spelling]*target
}

// Read reads the pages of a built site. earlier, which may be nil, is another build of it: the pages that they share are
// not read again, and its base stands unless this one declares another.
func (s Store) Read(files Files, earlier *Site) (*Site, error) {
	site := &Site{Output: Output{Files: files}, pages: map[string]*page{}, targets: map[spelling]*target{}}
	known, blocks := map[Digest]*page{}, &sync.Map{}
	if earlier != nil {
		for file, p := range earlier.pages {
			known[earlier.Files[file]] = p
		}
	}
	site.order = slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(file string) bool { return !IsPage(file) })
	type outcome struct {
		page *page
		err  error
	}
	for i, read := range parallel.MapLarge(site.order, func(file string) outcome {
		if p := known[files[file]]; p != nil {
			return outcome{page: p}
		}
		data, err := s.Text(files[file])
		return outcome{parsePage(data, blocks), err}
	}) {
		if read.err != nil {
			return nil, read.err
		}
		site.pages[site.order[i]] = read.page
	}
	// Either file may be missing.
	rules, _ := s.Text(files["_redirects"])
	sitemap, _ := s.Text(files["sitemap.xml"])
	site.redirects, site.Base = parseRedirects(string(rules)), site.findBase(sitemap, earlier)
	return site, nil
}

// Pages lists in order the files of the pages that do not merely redirect.
func (s *Site) Pages() []string {
	return slices.DeleteFunc(slices.Clone(s.order), func(file string) bool { return !s.isRead(file) })
}

// isRead reports whether a file is a page that a reader stays on.
func (s *Site) isRead(file string) bool { return s.pages[file] != nil && s.pages[file].redirect == "" }

// Says reports whether a page has a paragraph, heading or title of exactly that text.
func (s *Site) Says(file, text string) bool {
	return slices.ContainsFunc(s.pages[file].blocks, func(b *block) bool { return b.text == text && b.region != navigation })
}

// Answers reports whether a visitor who asks for the path of a URL gets a file or is sent on.
func (s *Site) Answers(urlPath string) bool {
	return s.Find(urlPath) != "" || s.redirects.cover(urlPath)
}

// spelling is an address as written, with the folder that it is relative to if that matters.
type spelling struct{ folder, text string }

// target is where an address leads.
type target struct {
	// address is the same for all spellings: a path on the site, with any query and fragment, or else the whole address.
	address  string
	internal bool
	// path is "" for the page itself. file is "" if there is none at path.
	path, file, fragment string
}

// resolver returns the function that follows the addresses of a page.
func (s *Site) resolver(file string) func(text string) *target {
	from := &url.URL{Path: s.URL(file)}
	if base, err := from.Parse(s.pages[file].base); err == nil {
		from = base
	}
	folder, _ := path.Split(from.Host + from.Path)
	return func(text string) *target {
		key := spelling{folder, text}
		if text[0] == '/' || text[0] == '#' || strings.HasPrefix(text, "https://") {
			key.folder = ""
		}
		if s.targets[key] == nil {
			s.targets[key] = s.resolve(from, text)
		}
		return s.targets[key]
	}
}

func (s *Site) resolve(from *url.URL, text string) *target {
	written, err := url.Parse(text)
	if err != nil { // browsers take a stray % as it is
		written, err = url.Parse(strings.ReplaceAll(text, "%", "%25"))
	}
	if err != nil {
		return &target{address: text}
	}
	if text[0] == '#' || text[0] == '?' {
		return &target{address: text, internal: true, fragment: written.Fragment}
	}
	to := from.ResolveReference(written)
	if (to.Host != "" || to.Scheme != "") && !s.Base.Holds(to) {
		return &target{address: text}
	}
	t := &target{internal: true, path: "/" + strings.TrimPrefix(to.Path, "/"), fragment: to.Fragment}
	t.file, t.address = s.Find(t.path), t.path
	if t.file != "" {
		t.address = s.URL(t.file)
	}
	if to.RawQuery != "" {
		t.address += "?" + to.RawQuery
	}
	if t.fragment != "" {
		t.address += "#" + t.fragment
	}
	return t
}
