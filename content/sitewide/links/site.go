package links

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/generator/address"
	"github.com/galley-cms/galley/repo/sorted"
)

// Site resolves links in one snapshot.
type Site struct {
	*snapshot.Snapshot
	names sorted.Pairs
	// roots are the content folder and those above it, each as "/a/b"; the top is "".
	roots []string
	// unaddressed are the folders of the collections whose URLs are not known, and are taken to mirror their files.
	unaddressed []string
	// hosts are where the site is published, each with any path that it is under.
	hosts []string
}

// A space is one of the ways in which pages are named. Every name starts with a slash, but for the top, which is "".
type space int

const (
	byURL space = iota
	byFormerURL
	byFile
	// byLogical is Hugo's: the path in the language's content folder, without extension or index.
	byLogical
	// byBase is the last part of that, which ref also takes.
	byBase
	// byPost is the name of a Jekyll post's file.
	byPost
)

// key is a name as the index has it.
func (in space) key(name string) string { return string(rune(in)) + strings.ToLower(name) }

type siteName struct{}

// Of returns the resolver for a snapshot.
func Of(snap *snapshot.Snapshot) *Site {
	s := &Site{Snapshot: snap}
	for folder := snap.Config.Folders.Content; folder != "."; folder = path.Dir(folder) {
		s.roots = append(s.roots, "/"+folder)
	}
	s.roots = append(s.roots, "")
	for _, c := range snap.Collections {
		if template, err := c.Template(); err == nil && address.Pattern(&snap.Config, c) == "" {
			s.unaddressed = append(s.unaddressed, "/"+template.Root())
		}
	}
	s.names, s.hosts = snapshot.Holders(snap, siteName{}, "", s.namesOf), s.readHosts()
	return s
}

func (s *Site) namesOf(e *snapshot.Entry) (names []string) {
	if e.Trashed != nil {
		return nil
	}
	spaces := []space{byURL}
	switch s.Config.Generator {
	case "hugo":
		spaces = append(spaces, byLogical, byBase)
	case "jekyll":
		spaces = append(spaces, byPost)
	}
	for _, in := range spaces {
		if text, has := s.nameIn(in, e); has {
			names = append(names, in.key(text))
		}
	}
	for _, former := range entries.Redirects(s.Snapshot, e) {
		names = append(names, byFormerURL.key(bare(byURL, media.PathIn(former))))
	}
	return names
}

func (s *Site) nameIn(in space, e *snapshot.Entry) (text string, has bool) {
	switch in {
	case byURL, byFormerURL:
		text = entries.URL(s.Snapshot, e)
		return bare(byURL, media.PathIn(text)), text != ""
	case byLogical:
		return bare(in, s.inContent(e)), true
	case byBase:
		return "/" + path.Base(bare(byLogical, s.inContent(e))), true
	case byPost:
		_, post, isPost := strings.Cut("/"+e.Path, "/_posts/")
		return "/" + strings.TrimSuffix(post, path.Ext(post)), isPost
	default:
		return "/" + e.Path, true
	}
}

// inContent returns an entry's path in its language's content folder, without a locale suffix.
func (s *Site) inContent(e *snapshot.Entry) string {
	folder, locale := s.Config.Folders.Content, cmp.Or(s.Config.Locales.Folders[e.Locale], e.Locale)
	file := strings.Replace(e.Path, "."+e.Locale+path.Ext(e.Path), path.Ext(e.Path), 1)
	for _, root := range [...]string{folder + "/" + locale, folder, path.Join(path.Dir(folder), locale)} {
		if snapshot.Inside(root, file) {
			return file[len(root):]
		}
	}
	return "/" + file
}

// bare drops the end of a path that does not tell pages apart in a space.
func bare(in space, text string) string {
	text = strings.TrimSuffix(text, "/")
	switch extension := path.Ext(text); {
	case in == byFile:
	case extension == ".html", in != byURL && (extension == ".md" || extension == ".markdown"):
		text = strings.TrimSuffix(text, extension)
		if isIndex(path.Base(text)) {
			return text[:strings.LastIndexByte(text, '/')]
		}
	case in == byLogical && isIndex(path.Base(text)):
		return text[:strings.LastIndexByte(text, '/')]
	}
	return text
}

// hostFiles are where generators keep the site's address, and hostKey finds it in any of them.
var (
	hostFiles = strings.Fields(`hugo.toml hugo.yaml config.toml config.yaml config/_default/hugo.toml config/_default/config.toml
		zola.toml _config.yml astro.config.mjs astro.config.ts docusaurus.config.js docusaurus.config.ts`)
	hostKey = regexp.MustCompile(`(?im)^ {0,2}\t?(?:base_?url|url|site) *[:=] *["']?(https?://[^\s"']+)`)
)

func (s *Site) readHosts() (hosts []string) {
	files := []string{settings.Path(s.Snapshot)}
	for _, root := range s.roots {
		for _, file := range hostFiles {
			files = append(files, (root + "/" + file)[1:])
		}
	}
	for _, file := range files {
		text, _ := snapshot.Text(s.State, s.State.Latest(file)) // without it, such links count as external
		if match := hostKey.FindStringSubmatch(text); match != nil {
			if u, err := url.Parse(match[1]); err == nil {
				hosts = append(hosts, "//"+u.Host+strings.TrimSuffix(u.Path, "/"))
			}
		}
	}
	return hosts
}
