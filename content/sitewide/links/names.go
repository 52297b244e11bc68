package links

import (
	"iter"
	"path"
	"strings"
	"sync"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
)

// A space is one of the ways in which pages are named. Every name starts with a slash, but for the top, which is "".
type space int

const (
	byURL space = iota
	byFormerURL
	byFile
	// byLogical is Hugo's: the path in the language's content folder, without extension or index.
	byLogical
	// byBase is the last part of that, which ref also takes if only one page has it.
	byBase
	// byPost is the name of a Jekyll post's file.
	byPost
	// byDocument is the id of a Docusaurus document.
	byDocument
	// byStem is the name of a page's file without folder and extension, which a wiki link takes.
	byStem
)

// indexed are the spaces in which the index has each entry's one name.
var indexed = [...]space{byURL, byLogical, byBase, byPost, byDocument, byStem}

// key is a name as the index has it, where the locale follows.
func (in space) key(name string) string {
	if in == byLogical || in == byBase || in == byStem {
		name = strings.ReplaceAll(name, " ", "-")
	}
	return string(rune(in)) + schema.FoldName(name)
}

const beforeLocale = "\x00"

func (s *Site) keysOf(e *snapshot.Entry) (keys []string) {
	if e.Trashed != nil {
		return nil
	}
	for _, in := range indexed {
		if name, has := s.nameIn(in, e); has {
			keys = append(keys, in.key(name)+beforeLocale+e.Locale)
		}
	}
	for _, former := range entries.PlainRedirects(s.Snapshot, e) {
		keys = append(keys, byFormerURL.key(s.bare(byURL, former))+beforeLocale+e.Locale)
	}
	return keys
}

func (s *Site) nameIn(in space, e *snapshot.Entry) (name string, has bool) {
	ways := s.Generator.Links
	switch {
	case in == byURL || in == byFormerURL:
		url := entries.PlainURL(s.Snapshot, e)
		return s.bare(byURL, url), url != ""
	case in == byFile:
		return "/" + e.Path, true
	case in == byStem && s.Generator.Dialect(e.Path).WikiLinks:
		return "/" + strings.TrimSuffix(path.Base(e.Path), path.Ext(e.Path)), true
	case (in == byLogical || in == byBase) && ways.ByLogicalPath:
		logical := s.generatorNames(e).Logical
		if in == byBase && logical != "" {
			return rooted(path.Base(logical)), true
		}
		return rooted(logical), logical != ""
	case in == byPost && ways.ByPostName:
		name = s.generatorNames(e).Post
	case in == byDocument && ways.ByDocumentID:
		name = s.generatorNames(e).DocumentID
	}
	return "/" + name, name != ""
}

// bare drops the end of a path that does not tell pages apart in a space.
func (s *Site) bare(in space, name string) string {
	name = strings.TrimSuffix(name, "/")
	isURL := in == byURL || in == byFormerURL
	if in == byFile || in == byDocument {
		return name
	}
	if extension := path.Ext(name); extension == ".html" || !isURL && schema.IsMarkdown(name) {
		name = strings.TrimSuffix(name, extension)
		if locale := path.Ext(name); !isURL && in != byStem && locale != "" && s.Config.Locales.Has(locale[1:]) {
			name = strings.TrimSuffix(name, locale)
		}
	}
	if base := path.Base(name); base == "index" && isURL || isIndex(base) && in == byLogical {
		return name[:max(0, strings.LastIndexByte(name, '/'))]
	}
	return name
}

func isIndex(name string) bool { return name == "index" || name == "_index" }

// stemOf returns the name of a file up to its first dot.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}

// named returns the entry that a name means in the page from: of its locale if there is one, else of the default.
func (s *Site) named(in space, name string, from *snapshot.Entry) *snapshot.Entry {
	found := s.namedIn(s.names(), in, name, from)
	if found == nil && s.formerNames != nil {
		if in == byURL {
			return s.namedIn(s.names(), byFormerURL, name, from)
		}
		return s.namedIn(s.formerNames(), in, name, from)
	}
	return found
}

func (s *Site) namedIn(index sorted.Pairs, in space, name string, from *snapshot.Entry) *snapshot.Entry {
	key := in.key(name) + beforeLocale
	var holders []*snapshot.Entry
	for pair := range index.From(sorted.Pair{Text: key}) {
		if !strings.HasPrefix(pair.Text, key) {
			break
		}
		for _, wanted := range [...]string{key + from.Locale, key + s.Config.Locales.Default, pair.Text} {
			for id := range index.With(wanted) {
				holders = append(holders, s.Entry(id))
			}
			if holders != nil {
				return likeliest(in, holders, from)
			}
		}
	}
	return nil
}

// AtURL yields the ids of the entries of a locale that are at a URL, or at one that differs only in case or ending.
func (s *Site) AtURL(url, locale string) iter.Seq[string] {
	return s.names().With(byURL.key(s.bare(byURL, url)) + beforeLocale + locale)
}

// likeliest chooses among entries of one name: one that is live, then the nearest. Hugo makes no such choice.
func likeliest(in space, holders []*snapshot.Entry, from *snapshot.Entry) *snapshot.Entry {
	best := holders[0]
	for _, e := range holders[1:] {
		switch {
		case e.Live() != nil && best.Live() != nil && in == byBase:
			return nil
		case (e.Live() != nil) != (best.Live() != nil):
			if e.Live() != nil {
				best = e
			}
		case sharedLength(e.Path, from.Path) > sharedLength(best.Path, from.Path):
			best = e
		}
	}
	return best
}

// sharedLength measures the folders that two paths start with.
func sharedLength(a, b string) (length int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			length = i + 1
		}
	}
	return length
}

type formerNamesIndex struct{}

// inThePast returns the site as a text from the past takes it, with every page also where it has been.
func (s *Site) inThePast() *Site {
	keysOf := func(e *snapshot.Entry) (keys []string) {
		for _, file := range e.Record.FormerPaths {
			if e.Trashed == nil {
				keys = append(append(keys, s.keysOf(s.Moved(e, file))...), byFile.key("/"+file)+beforeLocale+e.Locale)
			}
		}
		return keys
	}
	past := *s
	past.served = s.mayBeServed
	past.formerNames = sync.OnceValue(func() sorted.Pairs { return snapshot.Holders(s.Snapshot, formerNamesIndex{}, "", keysOf) })
	return &past
}
