package generator

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/base/config"
)

// Traits are the facts about a site that hold for all of its pages. Every path
// and glob starts at the top of the repository.
type Traits struct {
	// Origin is the scheme and host of the built site, as in https://example.org, or "".
	Origin string
	// BasePath is what the host puts before every URL, as in /docs. It is "" for the top.
	BasePath string
	// Content are the folders that pages are built from.
	Content []string
	// Static are the folders whose files are copied to the top of the built site.
	Static []string

	Files     OwnFiles
	Build     Build
	Links     Links
	Bundles   Bundles
	Redirects Redirects
	Code      Code

	// Navigation are the places where its sites keep menus and redirects. Their globs start at the site's root.
	Navigation []Navigation
	// Keys are the front matter keys that the generator itself reads.
	Keys []Key
	// FoldsKeys is set if the generator reads those in any case.
	FoldsKeys bool
	// NeedsNoNavigation, if set, reports whether visitors are meant to find a page in another way.
	NeedsNoNavigation func(file string) bool
	// PrintsEmptyMatter is set if the generator takes front matter without keys for part of the text.
	PrintsEmptyMatter bool
	// PairingKey is the key by which pages name themselves translations of each other, or "".
	PairingKey string
	// SpacedTerms are the keys whose text is a list of terms with spaces between them.
	SpacedTerms []string
}

// OwnFiles are doublestar globs of the site's files that are not pages.
type OwnFiles struct {
	Settings, Navigation, Data, Redirects []string
	// Templates also cover style sheets and scripts.
	Templates []string
}

// Build is the usual way to build the site.
type Build struct {
	// Command is to be run in the site's root.
	Command []string
	Output  string
	// Caches are folders that a build writes to speed up the next.
	Caches []string
	// Dependencies are folders that a build needs and Git does not hold.
	Dependencies []string
}

// Links says how pages may name each other, besides by URL.
type Links struct {
	// ByFile is set if the generator turns a link to a page's file into its URL.
	ByFile bool
	// ByLogicalPath, ByPostName and ByDocumentID are set if pages have those [Names].
	ByLogicalPath, ByPostName, ByDocumentID bool
	// Hooked is set if a template may be handed each link, and AsWritten if surely nothing makes a URL of a path.
	Hooked, AsWritten bool
	// NeedBase is set if the generator leaves an address such as /a.png as it is, so that it has to start with the BasePath.
	NeedBase bool
	// LocaleFallback is set if a page without a translation is also built under each other locale.
	LocaleFallback bool
	// Aliases give the folder that a path's first name stands for, as @site does.
	Aliases map[string]string
	// PathKeys gives each key that lists files by their path in the content folder, with the folders whose pages have it.
	PathKeys map[string][]string
}

// Bundles says what becomes of the files beside a page.
type Bundles struct {
	// HoldPages is set if files that look like pages are only assets there.
	HoldPages bool
	// CopiedAlways is set if they are published even while the page is a draft.
	CopiedAlways bool
	// Imported is set if the generator follows a relative path from the page's file, and not from its URL.
	Imported bool
}

// Redirects says how the generator learns of a page's former URLs.
type Redirects struct {
	// Key is the front matter key that lists them, or "".
	Key string
	// PageRelative is set if one without a first slash starts in the folder that the page's URL is in.
	PageRelative bool
}

// Code says what a build would run. MDX is told by [Site.Dialect].
type Code struct {
	// TemplateTags is set if {{ }} and {% %} in a page are run, even inside code.
	TemplateTags bool
	// InlineShortcodes is set if a page can define a template of its own, as Hugo's name.inline does.
	InlineShortcodes bool
	// Vue is set if {{ }}, <script> and directives are run, except inside fenced code.
	Vue bool
	// Snippets is set if a page can pull in any file of the machine that builds it.
	Snippets bool
	// AnyFrontMatter is set if every file that starts with front matter is a template.
	AnyFrontMatter bool
	// DataTemplates is set if JSON data files may hold template tags.
	DataTemplates bool
}

// Key is a front matter key that a generator reads.
type Key struct {
	Name string
	Kind KeyKind
	// Pins is set if the key gives the page a URL, so that a copy of the page must not have it.
	Pins bool
}

// KeyKind is what a key holds.
type KeyKind string

// The kinds of key.
const (
	Text     KeyKind = "string"
	Flag     KeyKind = "boolean"
	Number   KeyKind = "number"
	Date     KeyKind = "datetime"
	List     KeyKind = "list"
	Anything KeyKind = "json"
)

// KeysOf returns keys of one kind.
func KeysOf(kind KeyKind, names ...string) []Key {
	keys := make([]Key, len(names))
	for i, name := range names {
		keys[i] = Key{Name: name, Kind: kind}
	}
	return keys
}

// Unlisted returns the globs of the navigation, data, redirects and settings that have a file which tools
// could edit, but which the settings do not give them. under returns the repository's files in a folder.
func (own OwnFiles) Unlisted(settings config.Config, under func(folder string) Paths) (globs []string) {
	for _, glob := range slices.Concat(own.Settings, own.Navigation, own.Redirects, own.Data) {
		base, _ := doublestar.SplitPattern(glob)
		isUnlisted := func(file string) bool {
			return doublestar.MatchUnvalidated(glob, file) && config.OffLimits(file) == "" && !settings.Reaches(file)
		}
		if !slices.Contains(globs, glob) && slices.ContainsFunc(under(base), isUnlisted) {
			globs = append(globs, glob)
		}
	}
	return globs
}
