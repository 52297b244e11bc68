package navigation

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/generator"
)

// name is what navigation calls a page or a folder, without all that its spelling adds.
type name struct {
	naming generator.Naming
	text   string
}

// pageNamings are those that a name can have. ByRootedURL is only a stricter way to spell a URL.
var pageNamings = []generator.Naming{generator.ByDocumentID, generator.ByLogicalPath, generator.ByFile, generator.ByURL, generator.BySlug}

// pageName is a name with the ending that the generator gives it, such as / or .html.
type pageName struct {
	name
	ending string
}

// namesOf returns the names of an entry, one for each naming that gives it any.
func namesOf(s *snapshot.Snapshot, e *snapshot.Entry) (names []pageName) {
	own, address := s.Generator.Names(s.Page(e)), entries.PlainURL(s, e)
	slug := address
	if rest, hasLocale := strings.CutPrefix(address, "/"+strings.ToLower(e.Locale)+"/"); hasLocale {
		slug = "/" + rest
	}
	for i, text := range [...]string{own.DocumentID, own.Logical, inContent(s.Generator, e.Path), address, slug} {
		if text != "" {
			spelled := split(pageNamings[i], text)
			names = append(names, pageName{spelled.name, spelled.ending})
		}
	}
	return names
}

// inContent returns a path from the innermost content folder that it is in, or "".
func inContent(site *generator.Site, file string) (inside string) {
	for _, folder := range site.Content {
		if !generator.Within(folder, file) {
			continue
		}
		if relative := generator.Relative(folder, file); inside == "" || len(relative) < len(inside) {
			inside = relative
		}
	}
	return inside
}

// spelling is a text taken apart: start + name + ending + fragment.
type spelling struct {
	name
	start, ending, fragment string
}

var (
	pageEnding   = regexp.MustCompile(`(?:(?:^|/)_?index)?(?:\.html|\.md)?/?$`)
	fileStart    = regexp.MustCompile(`^(?:@/|\./|/)?`)
	folderStart  = regexp.MustCompile(`^\^?/?`)
	folderEnding = regexp.MustCompile(`/?(?:\.\*)?\$?$`)
)

func split(naming generator.Naming, text string) spelling {
	s := spelling{name: name{naming: naming}}
	cut := func(start, ending *regexp.Regexp) {
		s.start = start.FindString(text)
		text = text[len(s.start):]
		if ending != nil {
			s.ending = ending.FindString(text)
		}
		text = text[:len(text)-len(s.ending)]
	}
	switch naming {
	case generator.ByDocumentID:
	case generator.ByFolder:
		cut(folderStart, folderEnding)
	case generator.ByFile:
		cut(fileStart, nil)
	case generator.ByLogicalPath:
		text = strings.ToLower(text)
		fallthrough
	default:
		cut(fileStart, pageEnding)
	}
	s.text = text
	return s
}

// spellings returns the names that a link's text can be read as, likeliest first.
func spellings(site *generator.Site, namings generator.Naming, text string) (all []spelling) {
	fragment := ""
	if at := strings.IndexAny(text, "#?"); at >= 0 && namings != generator.ByFolder {
		text, fragment = text[:at], text[at:]
	}
	isRooted := strings.HasPrefix(text, "/") || site.Origin != "" && strings.HasPrefix(text, site.Origin+"/")
	if namings&generator.ByRootedURL != 0 && isRooted {
		namings |= generator.ByURL
	}
	for _, naming := range append(slices.Clip(pageNamings), generator.ByFolder) {
		if namings&naming == 0 || text == "" {
			continue
		}
		for _, host := range hostsIn(site, naming, text) {
			rest := text[len(host):]
			if isAddress(naming) {
				rest = generator.Unescaped(rest)
			}
			s := split(naming, rest)
			s.start, s.fragment = host+s.start, fragment
			all = append(all, s)
		}
	}
	return all
}

// hostsIn returns what may stand before the name in a text: nothing, or the address of the site.
func hostsIn(site *generator.Site, naming generator.Naming, text string) (hosts []string) {
	if naming == generator.ByURL {
		for _, host := range []string{"$BASE_URL", site.Origin + site.BasePath, site.BasePath} {
			if host != "" && strings.HasPrefix(text, host+"/") && !slices.Contains(hosts, host) {
				hosts = append(hosts, host)
			}
		}
	}
	if isElsewhere := strings.HasPrefix(text, "//") || strings.Contains(text, ":"); !isElsewhere {
		hosts = append(hosts, "")
	}
	return hosts
}

func isAddress(naming generator.Naming) bool {
	return naming == generator.ByURL || naming == generator.BySlug
}

// respell writes the new name of a page as s has its old one.
func (s spelling) respell(was, now pageName) string {
	text, ending := now.text, s.ending
	if strings.HasSuffix(was.ending, "/") != strings.HasSuffix(now.ending, "/") || was.text == "" || text == "" {
		ending = now.ending
	}
	if isAddress(s.naming) && strings.ContainsAny(text, " #?%") {
		text = generator.Escaped(text)
	}
	return s.start + text + ending + s.fragment
}

// foldersOf returns the names of the folders that an entry is in, innermost first.
func foldersOf(site *generator.Site, file string) (names []name) {
	for folder := path.Dir(inContent(site, file)); ; folder = path.Dir(folder) {
		names = append(names, name{generator.ByFolder, folder})
		if folder == "." {
			return names
		}
	}
}
