package links

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
)

// written is a link's target in its parts.
type written struct {
	// origin is the site's own, if the link spells it, and end the query and fragment.
	origin, path, end string
	isExternal        bool
}

func (s *Site) split(target string) (w written) {
	if end := strings.IndexAny(target, "?#"); end >= 0 {
		target, w.end = target[:end], target[end:]
	}
	first, _, _ := strings.Cut(target, "/")
	w.isExternal = strings.Contains(first, ":") || strings.HasPrefix(target, "//")
	if !w.isExternal {
		w.path = media.PathIn(target)
		return w
	}
	for _, host := range s.hosts {
		if rest, own := strings.CutPrefix(target[len(first):]+"/", host+"/"); own {
			w.origin, w.isExternal = first+host, false
			w.path = media.PathIn("/" + strings.TrimSuffix(rest, "/"))
		}
	}
	return w
}

// reading is one way to take a path: from the page that has it, or else from
// root, once the prefix cut is taken off.
type reading struct {
	space     space
	relative  bool
	cut, root string
}

// readings lists the ways in which the site's generator may take a link, likeliest first.
func (s *Site) readings(form markup.Form, w written) (ways []reading) {
	isHugo, rooted := s.Config.Generator == "hugo", strings.HasPrefix(w.path, "/")
	fromRoots := func(cut, below string) {
		for _, root := range s.roots {
			ways = append(ways, reading{space: byFile, cut: cut, root: root + below})
		}
	}
	switch alias, _, _ := strings.Cut(w.path, "/"); {
	case form == markup.JekyllPost:
		return []reading{{space: byPost}}
	case form == markup.JekyllLink:
		fromRoots("", "")
	case form == markup.HugoRef && (alias == "." || alias == ".."):
		return []reading{{space: byLogical, relative: true}}
	case form == markup.HugoRef:
		return []reading{{space: byLogical, relative: !rooted}, {space: byLogical}, {space: byBase}}
	case alias == "@" || alias == "@site" || alias == "~":
		fromRoots(alias, "")
	case !rooted:
		ways = []reading{{space: byURL, relative: true}, {space: byFile, relative: true}}
		if extension := path.Ext(w.path); extension != "" && extension != ".html" {
			ways[0], ways[1] = ways[1], ways[0]
		}
		if isHugo { // whose link hook looks pages up as ref does
			ways = append(ways, reading{space: byLogical, relative: true})
		}
	default:
		ways = append(s.fallbacks(w.path), reading{space: byFormerURL})
		if isHugo && w.origin == "" {
			ways = append(ways, reading{space: byLogical})
		}
		for _, served := range [...]string{"/static", "/public", "", "/assets", "/src/pages"} {
			fromRoots("", served)
		}
		for _, root := range s.unaddressed {
			for _, way := range s.fallbacks(w.path) {
				ways = append(ways, reading{space: byFile, cut: way.cut, root: root + way.root})
			}
		}
		ways = append(ways, reading{space: byFile, cut: path.Dir(w.path), root: path.Dir("/" + s.mediaFile(w.path))})
	}
	return ways
}

// mediaFile returns the file of the library that an address names, or "".
func (s *Site) mediaFile(address string) string {
	if path.Ext(address) != "" {
		if f := media.Find(s.Snapshot, address); f != nil {
			return f.Path()
		}
	}
	return ""
}

// fallbacks reads a URL as it is and, where the generator shows the default
// locale's page for one that is not translated, as that page's.
func (s *Site) fallbacks(address string) []reading {
	ways := []reading{{space: byURL}}
	if s.Config.Generator == "astro" || s.Config.Generator == "docusaurus" {
		for _, locale := range s.Config.Locales.Others {
			if cut := "/" + strings.ToLower(locale); strings.HasPrefix(address, cut+"/") {
				ways = append(ways, reading{space: byURL, cut: cut, root: "/" + strings.ToLower(s.Config.Locales.Default)}, reading{space: byURL, cut: cut})
			}
		}
	}
	return ways
}

// base returns the folder that a page's relative links start from, in a space.
func (s *Site) base(in space, from *snapshot.Entry) (folder string, known bool) {
	switch in {
	case byURL:
		address := media.PathIn(entries.URL(s.Snapshot, from))
		return address[:max(0, strings.LastIndexByte(address, '/'))], address != ""
	case byLogical:
		return path.Dir(s.inContent(from)), true
	default:
		return path.Dir("/" + from.Path), true
	}
}

// full returns the whole name that a reading makes of a path.
func (s *Site) full(r reading, from *snapshot.Entry, written string) (text string, known bool) {
	start, known := r.root, true
	if r.relative {
		start, known = s.base(r.space, from)
	}
	return strings.TrimSuffix(path.Join("/", start, strings.TrimPrefix(written, r.cut)), "/"), known
}
