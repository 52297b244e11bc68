package built

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Base is the address that a site was built for.
type Base struct {
	// Host is "" if the site does not name its own.
	Host string `json:"host,omitzero"`
	// Path begins and ends with a slash.
	Path string `json:"path"`
}

// Holds reports whether a whole address is one of the site's own.
func (b Base) Holds(u *url.URL) bool {
	return b.Host != "" && strings.EqualFold(u.Host, b.Host) && strings.HasPrefix(u.Path+"/", b.Path)
}

var sitemapAddress = regexp.MustCompile(`<loc>\s*([^<\s]+)`)

// sampled is how many pages, or addresses of a sitemap, are asked for the base.
const sampled = 50

// findBase works the base out from the output alone, since the command may set it in any way. The sitemap and canonical
// addresses declare it. Failing those, it is the one under which the site's absolute addresses lead to its files.
func (s *Site) findBase(sitemap []byte, earlier *Site) Base {
	declared, used := votes{}, votes{}
	for _, match := range sitemapAddress.FindAllSubmatch(sitemap, sampled) {
		declared.cast(s.Files, string(match[1]), true)
	}
	for i := 0; i < len(s.order); i += 1 + len(s.order)/sampled {
		file := s.order[i]
		declared.cast(Files{file: s.Files[file]}, s.pages[file].canonical, true)
		for _, b := range s.pages[file].blocks {
			for _, r := range b.refs {
				used.cast(s.Files, r.target, r.kind == stylesheet)
			}
		}
	}
	base, isDeclared := declared.winner()
	shown, isShown := used.winner()
	switch {
	case isDeclared && (!isShown || used.backs(base)):
		return base
	case earlier != nil && (!isShown || used.backs(earlier.Base)):
		return earlier.Base
	}
	return Base{Host: cmp.Or(shown.Host, base.Host), Path: shown.Path}
}

// votes holds, for each possible base, the weight of each file that an address leads to under it.
type votes map[Base]map[string]int

// convincing is the weight of one address that is known to be the site's own, or of two that may be.
const convincing = 2

func (v votes) weightOf(base Base) (total int) {
	for _, weight := range v[base] {
		total += weight
	}
	return total
}

func (v votes) backs(base Base) bool { return len(v[base])+len(v[Base{Path: base.Path}]) > 0 }

// cast counts an absolute address for the shortest base under which it leads to a file.
func (v votes) cast(files Files, address string, isOwn bool) {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Path, "/") {
		return
	}
	for i, c := range []byte(u.Path) {
		if c != '/' {
			continue
		}
		file := files.find(u.Path[i+1:])
		if file == "" {
			continue
		}
		base := Base{strings.ToLower(u.Host), u.Path[:i+1]}
		if v[base] == nil {
			v[base] = map[string]int{}
		}
		v[base][file] = max(v[base][file], 1)
		if isOwn {
			v[base][file] = convincing
		}
		return
	}
}

// winner returns the path with the most weight, and the host with the most for that path. In doubt it is the root.
func (v votes) winner() (Base, bool) {
	ranked := slices.SortedFunc(maps.Keys(v), func(a, b Base) int {
		return cmp.Or(cmp.Compare(v.weightOf(b), v.weightOf(a)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Host, b.Host))
	})
	ranked = slices.DeleteFunc(ranked, func(base Base) bool { return v.weightOf(base) < convincing })
	if len(ranked) == 0 {
		return Base{Path: "/"}, false
	}
	for _, base := range ranked {
		if base.Path == ranked[0].Path && base.Host != "" {
			return base, true
		}
	}
	return ranked[0], true
}
