package links

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
)

// written is a link's target in its parts.
type written struct {
	// origin is the site's own, if the link spells it, and end the query and fragment.
	origin, path, end string
	isExternal        bool
}

func (s *Site) split(form markup.Form, target string) (w written) {
	target, w.end = markup.Cut(form, target)
	target = markup.Unescape(target)
	first, _, _ := strings.Cut(target, "/")
	switch {
	case form == markup.Wiki:
		w.path = target
	case !strings.Contains(first, ":") && !strings.HasPrefix(target, "//"):
		w.path = media.PathIn(target)
	default:
		w.isExternal = true
		for _, host := range s.hosts() {
			if rest, own := strings.CutPrefix(target[len(first):], host); own && (rest == "" || rest[0] == '/') {
				w.origin, w.isExternal = first+host, false
				w.path = media.PathIn("/" + strings.TrimPrefix(rest, "/"))
			}
		}
	}
	return w
}

// start is where a path is followed from.
type start int

const (
	fromRoot start = iota
	// fromPage is the folder of the page that has the link.
	fromPage
	// fromContainer differs from that for a bundle of Hugo's, whose own folder counts as the page.
	fromContainer
	// fromOriginal is the folder of the page that it translates.
	fromOriginal
)

// reading is one way to take a path. One that starts at a root first has the prefix cut taken off.
type reading struct {
	space     space
	start     start
	cut, root string
}

func fromEach(roots []string, cut string) (ways []reading) {
	for _, root := range roots {
		ways = append(ways, reading{space: byFile, cut: cut, root: root})
	}
	return ways
}

// readings lists the ways in which the site's generator may take a link, likeliest first.
func (s *Site) readings(form markup.Form, w written) []reading {
	beside := reading{space: byFile, start: fromPage}
	first, _, _ := strings.Cut(w.path, "/")
	switch folder, isAlias := s.Generator.Links.Aliases[first]; {
	case form == markup.JekyllPost:
		return []reading{{space: byPost}}
	case form == markup.ContentPath:
		return fromEach(s.roots[:1], "")
	case form == markup.JekyllLink:
		return fromEach(s.roots, "")
	case form == markup.HugoRef:
		return logicalReadings(w.path)
	case form == markup.DocumentID:
		return []reading{{space: byDocument}}
	case isAlias:
		return append(fromEach([]string{rooted(folder)}, first), fromEach(s.roots, first)...)
	case first == "@" || first == "@site" || first == "~":
		return fromEach(s.roots, first)
	case form == markup.Named && first == "":
		return nil
	case form == markup.Named:
		return []reading{beside}
	case form == markup.Wiki && first == w.path:
		return append([]reading{{space: byStem}, beside}, fromEach(s.roots, "")...)
	case form == markup.Wiki || form == markup.Snippet:
		return append([]reading{beside}, fromEach(s.roots, "")...)
	case first != "":
		return s.relativeReadings(w.path)
	}
	return s.rootedReadings(w)
}

// logicalReadings are Hugo's for ref, and for the link hooks that look pages up likewise.
func logicalReadings(name string) (ways []reading) {
	own, container := reading{space: byLogical, start: fromPage}, reading{space: byLogical, start: fromContainer}
	switch hasExtension := path.Ext(strings.TrimRight(name, ".")) != ""; {
	case name[0] == '/':
	case !hasExtension:
		ways = []reading{container}
	case strings.HasPrefix(name, "../"):
		ways = []reading{own}
	default:
		ways = []reading{container, own}
	}
	if name[0] != '.' {
		ways = append(ways, reading{space: byLogical})
	}
	if name[0] != '.' && !strings.Contains(name, "/") {
		ways = append(ways, reading{space: byBase})
	}
	return ways
}

func (s *Site) relativeReadings(name string) []reading {
	ways := []reading{{space: byURL, start: fromPage}, {space: byFile, start: fromPage}}
	if extension := path.Ext(name); extension != "" && extension != ".html" {
		ways[0], ways[1] = ways[1], ways[0]
	}
	generator := s.Generator.Links
	if generator.LocaleFallback {
		ways = append(ways, reading{space: byFile, start: fromOriginal})
	}
	if generator.ByDocumentID && schema.IsMarkdown(name) && name[0] != '.' {
		ways = append(ways, fromEach(s.roots, "")...)
	}
	if generator.ByLogicalPath {
		ways = append(ways, reading{space: byLogical, start: fromContainer}, reading{space: byLogical, start: fromPage})
	}
	if generator.ByLogicalPath && name[0] != '.' && strings.Contains(strings.TrimSuffix(name, "/"), "/") {
		ways = append(ways, reading{space: byLogical})
	}
	return append(ways, reading{space: byFormerURL, start: fromPage})
}

func (s *Site) rootedReadings(w written) (ways []reading) {
	cuts := []string{""}
	if base := s.Generator.BasePath; base != "" && w.origin == "" && strings.HasPrefix(w.path+"/", base+"/") {
		cuts = []string{base, ""}
	}
	for _, cut := range cuts {
		asURL := s.withFallbacks(w.path, cut)
		ways = append(append(ways, asURL...), reading{space: byFormerURL, cut: cut})
		if s.Generator.Links.ByLogicalPath && w.origin == "" && cut == "" {
			ways = append(ways, reading{space: byLogical})
		}
		ways = append(ways, fromEach(s.served(), cut)...)
		for _, root := range s.unaddressed() {
			for _, way := range asURL {
				ways = append(ways, reading{space: byFile, cut: way.cut, root: root + way.root})
			}
		}
	}
	if path.Ext(w.path) == "" {
		return ways
	}
	if f := media.Find(s.Snapshot, w.path); f != nil {
		ways = append(ways, reading{space: byFile, cut: path.Dir(w.path), root: rooted(path.Dir(f.Path()))})
	}
	return ways
}

// withFallbacks reads a URL as it is and, where the generator shows the default
// locale's page for one that is not translated, as that page's.
func (s *Site) withFallbacks(url, base string) []reading {
	ways := []reading{{space: byURL, cut: base}}
	if !s.Generator.Links.LocaleFallback {
		return ways
	}
	locale, _, _ := strings.Cut(strings.TrimPrefix(url[len(base):], "/"), "/")
	for _, other := range s.Config.Locales.Others {
		if strings.EqualFold(other, locale) {
			cut, original := base+"/"+locale, "/"+strings.ToLower(s.Config.Locales.Default)
			return append(ways, reading{space: byURL, cut: cut, root: original}, reading{space: byURL, cut: cut})
		}
	}
	return ways
}

// base returns the folder from which a reading follows the links of a page.
func (s *Site) base(r reading, from *snapshot.Entry) (folder string, known bool) {
	switch {
	case r.start == fromRoot:
		return r.root, true
	case r.start == fromOriginal:
		for _, original := range s.Translations(from.Group) {
			if original.Locale == s.Config.Locales.Default {
				return rooted(path.Dir(original.Path)), true
			}
		}
		return "", false
	case r.space == byFile:
		return rooted(path.Dir(from.Path)), true
	case r.space == byLogical:
		folder, known = s.nameIn(byLogical, from)
		if stem := stemOf(from.Path); stem == "_index" || stem == "index" && r.start == fromPage {
			return folder, known
		}
		return rooted(path.Dir(folder)), known
	}
	url := s.urlOf(from)
	return url[:max(0, strings.LastIndexByte(url, '/'))], url != ""
}

// full returns the whole name that a reading makes of a path.
func (s *Site) full(r reading, from *snapshot.Entry, name string) (full string, known bool) {
	folder, known := s.base(r, from)
	name = strings.TrimPrefix(name, r.cut)
	known = known && (r.space != byFile || r.start == fromRoot || !climbsOut(folder, name))
	if !strings.HasPrefix(name, "/") {
		return rooted(folder + "/" + name), known
	}
	return rooted(folder + name), known
}

// climbsOut reports whether a relative path goes above the top. A browser stays there, but a file system does not.
func climbsOut(folder, name string) bool {
	return strings.Contains(name, "..") && strings.HasPrefix(path.Clean("."+folder+"/"+name)+"/", "../")
}
