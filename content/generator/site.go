package generator

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Site is a generator at work on one state of a repository. It is safe on any goroutine.
type Site struct {
	*Setup
	repository *Repository
}

// Setup is what a Site takes from the generator's settings.
type Setup struct {
	// Name and Title are "" if Galley knows no generator for the site.
	Name, Title string
	// Root is the folder that the generator is run in; "." is the top.
	Root string
	Traits
	// Unreadable is set if the settings do not parse. Which pages are built, and where, is then not known.
	Unreadable error

	model  Model
	config *config.Config
	// sources are the files that the model was made from.
	sources *sources
}

// Finder returns the generator of a repository, or nil, and its root.
type Finder func(r *Repository) (g *Generator, root string)

// Open reads the settings of the generator that find returns.
func Open(files Files, settings *config.Config, find Finder) *Site {
	r := NewRepository(files)
	r.sources = &sources{files: map[string]bool{}}
	setup := &Setup{Root: ".", model: Defaults{}, config: settings, sources: r.sources}
	if g, root := find(r); g != nil {
		setup.Name, setup.Title, setup.Root, setup.model = g.Name, g.Title, root, g.Open(r, root)
	}
	setup.Traits, setup.Unreadable = setup.model.Traits(), r.sources.unreadable
	return &Site{setup, NewRepository(files)}
}

// Advance returns the site at another state of the repository, in which some
// paths differ. It returns nil if that changes the rules for other files, so
// that the site has to be opened again.
func (s *Site) Advance(files Files, changed []string) *Site {
	if s.sources.touched(files, changed) {
		return nil
	}
	next := NewRepository(files)
	isGoverned := false
	for _, file := range changed {
		was, governs := s.model.Inheritance(s.repository, file)
		if !governs {
			continue
		}
		isGoverned = true
		now, _ := s.model.Inheritance(next, file)
		if was != now {
			return nil
		}
	}
	if !isGoverned {
		next.remembered = s.repository.remembered
	}
	return &Site{s.Setup, next}
}

// Address returns where a page is built, or would be if it were published.
func (s *Site) Address(p Page) Address {
	if p.Collection != nil && (!p.Collection.IsRoutable() || p.Place.Slug == "") {
		return Address{}
	}
	if s.Unreadable != nil {
		return Unknown("%s's settings cannot be read", s.Title)
	}
	found := s.model.Address(s.repository, p)
	if found.Unknown == "" || found.Own || p.Collection == nil {
		return found
	}
	if url := s.fillPattern(p, found.Slug); url != "" {
		return Address{URL: url}
	}
	return found
}

// fillPattern returns the URL that the collection's own pattern gives a page, or "".
func (s *Setup) fillPattern(p Page, slug *string) string {
	c, locales := p.Collection, s.config.Locales
	parts := schema.URLParts{
		Slug: p.Place.Slug, ID: p.Place.ID, Day: p.Place.Date, Time: p.Time,
		Locale: cmp.Or(locales.Folders[p.Place.Locale], p.Place.Locale), IsDefault: p.Place.Locale == locales.Default,
	}
	if slug != nil {
		parts.Slug = *slug
	}
	if strings.Contains(c.URLPattern, "{titleSlug}") {
		parts.TitleSlug = schema.Slugify(c.Title(p.Fields))
	}
	if strings.Contains(c.URLPattern, "{categories}") {
		for _, key := range []string{"category", "categories"} {
			terms, _ := s.Terms(p.Fields, key)
			for _, term := range TextsOf(terms) {
				parts.Categories = path.Join(parts.Categories, strings.ToLower(term))
			}
		}
	}
	if s.Name != "" { // a generator goes by the file's own date
		for _, text := range []string{p.Place.Date, p.Fields.String("date"), p.Fields.String(c.DateField)} {
			if date, isDate := schema.ParseTime(text); isDate {
				parts.Time = date
			}
		}
	}
	return schema.ExpandURL(c.URLPattern, parts)
}

// Terms returns what front matter holds under a key for terms, with a text of
// several made a list, and the key as the file spells it.
func (s *Setup) Terms(fields value.Object, key string) (terms any, spelt string) {
	terms, has := fields.Get(key)
	if !has && s.FoldsKeys {
		key = Table(fields).Spelling(key)
		terms, _ = fields.Get(key)
	}
	text, isText := terms.(string)
	if !isText || !slices.Contains(s.SpacedTerms, key) || len(strings.Fields(text)) < 2 {
		return terms, key
	}
	var items []any
	for term := range strings.FieldsSeq(text) {
		items = append(items, term)
	}
	return items, key
}

// MediaPrefix returns what content writes before a media file's name. It ends in a slash.
func (s *Setup) MediaPrefix() string {
	prefix := cmp.Or(s.config.Media.Prefix, MediaAddress(s.Static, s.config.Folders))
	return strings.TrimSuffix(prefix, "/") + "/"
}

// MediaBase returns what Markdown writes before [Setup.MediaPrefix], since no template adds it there.
// A prefix in the settings is taken as complete.
func (s *Setup) MediaBase() string {
	if s.config.Media.Prefix != "" || !s.Links.NeedBase {
		return ""
	}
	return s.BasePath
}

// MediaAddress returns where the media folder is on the built site.
func MediaAddress(static []string, f config.Folders) string {
	for _, dir := range static {
		if Within(dir, f.Media) {
			return "/" + Relative(dir, f.Media)
		}
	}
	for _, usual := range []string{"/static/", "/public/"} {
		if _, inside, found := strings.Cut("/"+f.Media+"/", usual); found {
			return "/" + inside
		}
	}
	return "/" + strings.TrimPrefix(f.Media, f.Content+"/")
}

// Standing says whether a page is a draft, and when it is built.
func (s *Site) Standing(p Page) Standing { return s.model.Standing(s.repository, p) }

// Demands says what a page must have for the site to build.
func (s *Site) Demands(p Page) Demands { return s.model.Demands(s.repository, p) }

// IsDraft is the Draft of a page's [Standing].
func (s *Site) IsDraft(p Page) bool { return s.Standing(p).Draft }

// TranslationKey returns what a page shares with its translations whatever their paths, or "".
func (s *Setup) TranslationKey(p Page) string {
	if s.PairingKey == "" {
		return ""
	}
	return Table(p.Fields).Text(s.PairingKey)
}

// Names returns what a page is called besides its URL.
func (s *Site) Names(p Page) Names { return s.model.Names(s.repository, p) }

// Dialect returns how the generator reads a file's text.
func (s *Site) Dialect(file string) markup.Dialect { return s.model.Dialect(file) }

// Anchors returns the id of each of a page's headings, which come in order; ""
// for one that gets none. The result is nil if the generator's rule is not known.
func (s *Site) Anchors(p Page, headings []markup.Heading) []string {
	return s.model.Anchors(p, headings)
}

// Hides says why a new page at this path would take other pages off the site,
// or not be built itself. It returns "" if the name is safe.
func (s *Site) Hides(file string) string { return s.model.Hides(s.repository, file) }

// RedirectKey returns the key under which a collection's pages list their former URLs, or "".
func (s *Setup) RedirectKey(c *schema.Collection) string {
	return cmp.Or(c.RedirectKey, s.Redirects.Key)
}

// RedirectRoot returns what the generator puts before each redirect of a page that is at url.
func (s *Site) RedirectRoot(p Page, url string) string { return s.model.RedirectRoot(p, url) }

// RedirectFrom returns the URL that a page at url means by one of the redirects that it lists.
func (s *Site) RedirectFrom(p Page, url, listed string) string {
	if !s.Redirects.PageRelative || strings.HasPrefix(listed, "/") || url == "" {
		return s.RedirectRoot(p, url) + "/" + strings.TrimPrefix(listed, "/")
	}
	from := path.Join("/", path.Dir(strings.TrimSuffix(url, "/")), listed)
	if path.Ext(from) != ".html" {
		return strings.TrimSuffix(from, "/") + "/"
	}
	return from
}

// Key returns the standard front matter key that a name stands for.
func (s *Setup) Key(name string) (key Key, isStandard bool) {
	at := slices.IndexFunc(s.Keys, func(k Key) bool {
		return k.Name == name || s.FoldsKeys && strings.EqualFold(k.Name, name)
	})
	if at < 0 {
		return Key{}, false
	}
	return s.Keys[at], true
}
