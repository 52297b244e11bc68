package links

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// nameSearch tells the old names in one file from text that only looks like them.
type nameSearch struct {
	oldNames
	// site is as the write has left it.
	site *Site
	file string
	// listsPages is set for data and navigation, where any value may be a page's slug or id.
	listsPages bool
}

func (n oldNames) searchIn(site *Site, file string) nameSearch {
	own, kind := site.Generator.Files, core.KindOf(site.Snapshot, file)
	isData := kind == core.DataKind || kind == core.MenuKind ||
		generator.MatchesAny(slices.Concat(own.Data, own.Navigation), file)
	return nameSearch{n, site, file, isData && !generator.MatchesAny(own.Settings, file)}
}

// onLine returns the first old name that a line has, or "".
func (s nameSearch) onLine(line string) string {
	const maxNameBytes = 1024 // more than the address of any page
	for _, value := range valuesIn(line) {
		if len(value) > maxNameBytes {
			continue
		}
		name := s.in(value)
		isWord := !strings.Contains(value, "/") && !schema.IsMarkdown(media.PathIn(value))
		if name != "" && (!isWord || s.takesForPage(line, value)) {
			return name
		}
	}
	return ""
}

// valuesIn returns what may be a page's name in a line of settings, data or a template.
func valuesIn(line string) (values []string) {
	for _, quote := range [...]string{`"`, "'", "`"} {
		for i, part := range strings.Split(line, quote) {
			if i%2 == 1 {
				values = append(values, part)
			}
		}
	}
	isGap := func(r rune) bool { return strings.ContainsRune(" \t\r\"'`()[]{}<>,=", r) }
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(line, "</", "<"), isGap) { // a closing tag is no address
		if strings.Contains(word, "/") || schema.IsMarkdown(word) {
			values = append(values, strings.TrimRight(word, ".:;!"))
		}
	}
	if at := max(strings.LastIndex(line, ": "), strings.Index(line, "- ")); at >= 0 { // a plain value of YAML
		values = append(values, strings.TrimSpace(line[at+2:]))
	}
	return values
}

// in returns the old name that a value has, or "".
func (s nameSearch) in(value string) string {
	if s.slugs[value] {
		return value
	}
	written := s.pathIn(value)
	name, beside := plainName(written), path.Join(path.Dir(s.file), written)
	isRelative := written != "" && written[0] != '/'
	if isRelative && s.pages[plainName(beside)] {
		return plainName(beside)
	}
	if !s.pages[name] {
		name = s.folderOf(name)
	}
	if name == "" || isRelative && strings.Contains(written, "/") && s.isThere(beside) {
		return ""
	}
	return name
}

// pathIn returns a value without what stands for the top of the site. It returns "" for another site's address.
func (s nameSearch) pathIn(value string) string {
	value = media.PathIn(value)
	scheme, address, hasHost := strings.Cut(value, "//")
	if hasHost && (scheme == "" || strings.HasSuffix(scheme, ":")) {
		for _, host := range s.site.hosts() {
			if rest, isOwn := strings.CutPrefix("//"+address, host+"/"); isOwn {
				return "/" + rest
			}
		}
		if file := forgeFile.FindStringSubmatch(address); file != nil {
			return "/" + file[1]
		}
		if _, rest, _ := strings.Cut(address, "/"); len(s.site.hosts()) == 0 && strings.Contains(plainName(rest), "/") {
			return "/" + rest // the site's host is not known, and another would hardly have so long a name
		}
		return ""
	}
	if top := variable.FindString(value); top != "" {
		return value[len(top)-1:]
	}
	if base := s.site.Generator.BasePath; strings.HasPrefix(value, base+"/") && !s.pages[plainName(value)] {
		return value[len(base):]
	}
	return value
}

var (
	// forgeFile is a forge's address for a page's source.
	forgeFile = regexp.MustCompile(`/(?:blob|edit|src/branch)/[^/]+/(.+\.mdx?)$`)
	// variable starts a path with an alias or a value that is filled in, such as @site or ${base}.
	variable = regexp.MustCompile(`^(?:@site|@|~|[$%{][^/]*)/`)
	// asksForPage ends the text before a word that is taken for a page, and makesURL starts the text after one.
	asksForPage = regexp.MustCompile(`(?i)(?:ref|page|slug|docid|url|link|\bto|getentry\(.*)\W*$`)
	makesURL    = regexp.MustCompile(`(?i)^\W*\|\s*\w*url\b`)
	endsKey     = regexp.MustCompile(`^["']?\s*[:=]`)
)

// folderOf returns the emptied folder that a name is, or that it has a page or a pattern of, or "".
func (s nameSearch) folderOf(name string) string {
	if path.Ext(name) != "" && !s.folders[name] && !strings.Contains(name, "*") { // each file that has moved is in pages
		return ""
	}
	for ; name != "." && name != ""; name = path.Dir(name) {
		if s.folders[name] {
			return name
		}
	}
	return ""
}

// isThere reports whether a path of the repository is that of a file, with or without its extension, or of a folder.
func (s nameSearch) isThere(file string) bool {
	return s.site.hasFile(file) || s.site.anyFileStartsWith(file+".") || s.site.anyFileStartsWith(file+"/")
}

// takesForPage reports whether a line uses a single word as the name of a page, and not as a word.
func (s nameSearch) takesForPage(line, word string) bool {
	const reach, minified = 40, 2000
	if len(line) > minified && !s.listsPages { // a bundle, in which some name or other will seem to ask for a page
		return false
	}
	for at := 0; ; {
		next := strings.Index(line[at:], word)
		if next < 0 {
			return false
		}
		start := at + next
		at = start + len(word)
		before, after := line[max(0, start-reach):start], line[at:min(len(line), at+reach)]
		if start > 0 && !strings.Contains("\"'` \t", line[start-1:start]) { // the end of another word
			continue
		}
		isListed := s.listsPages && !endsKey.MatchString(after)
		if isListed || asksForPage.MatchString(before) || makesURL.MatchString(after) {
			return true
		}
	}
}
