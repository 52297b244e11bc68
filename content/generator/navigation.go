package generator

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Naming is a way in which navigation names a page. Several may be combined with |.
type Naming int

// The namings, in the order in which they are tried.
const (
	// ByDocumentID and ByLogicalPath go by a page's [Names].
	ByDocumentID Naming = 1 << iota
	ByLogicalPath
	// ByFile is the file's path in its content folder.
	ByFile
	// ByURL may leave out the first slash.
	ByURL
	// ByRootedURL is for values that may be anything, of which only those that start as a URL does are links.
	ByRootedURL
	// BySlug is the URL without the page's language.
	BySlug
	// ByFolder names a folder in a content folder, and so no single page.
	ByFolder
)

// Keys of [Navigation.Links] that are not those of a file.
const (
	// ListItem stands for a text that is an item of a list.
	ListItem = "[]"
	// AnyKey stands for all keys that are not listed.
	AnyKey = "*"
)

// Navigation is a place in a site's own files that holds menus, a sidebar or redirects as plain data.
type Navigation struct {
	// Files is a glob from the site's root.
	Files string
	// Keys are dotted, as literal.File.Regions takes them.
	Keys []string
	// Links says which keys name pages, and how.
	Links map[string]Naming
	// Base is the key whose folder goes before each link in the same item and below it, or "".
	Base string
	// Folder is where in the content folder the names of folders start, with a final slash, or "".
	Folder string
	// Covers, if set, reports whether a file's names can stand for a page. Both paths start at the site's root.
	Covers func(file, page string) bool

	// Named is set if a map there holds several menus by their names.
	Named bool
	// FolderKeys is set if those names are the folders in which each is shown.
	FolderKeys bool
	// Complete is set if visitors find the pages through it, so that each should be in it.
	Complete bool
	// Strict is set if the build fails on a name that stands for no page.
	Strict bool
	// Redirects is set for a map of old names to new ones, or a list of items with the keys from and to.
	Redirects bool
	// PerLocale is set if those are built under each locale, so that none may name one.
	PerLocale bool

	// PageKeys, in place of all the above, are the front matter keys by which a page puts itself in a menu.
	PageKeys []string
}

// MenuLinks are the keys under which themes and templates usually keep a link.
var MenuLinks = map[string]Naming{"url": ByURL, "href": ByURL, "link": ByURL, "path": ByRootedURL, "to": ByRootedURL}

// MenusInData is the navigation that a site keeps by custom in a folder of data.
func MenusInData(folder string) Navigation {
	names := "{nav,navbar,navigation,menu,menus,sidebar,toc,header,footer,*[-_]nav,*[-_]menu}"
	return Navigation{Files: folder + "/" + names + "{.*,/**}", Keys: []string{""}, Links: MenuLinks, Named: true}
}

// hostRedirects is the file that Netlify and Cloudflare read, whatever the generator.
var hostRedirects = []Navigation{{Files: "**/_redirects", Keys: []string{""}, Links: map[string]Naming{"to": ByRootedURL}, Redirects: true}}

// NavigationIn returns the places in one file of the repository.
func (s *Setup) NavigationIn(file string) []Navigation {
	if !Within(s.Root, file) {
		return nil
	}
	isElsewhere := func(n Navigation) bool { return !doublestar.MatchUnvalidated(n.Files, Relative(s.Root, file)) }
	return slices.DeleteFunc(slices.Concat(s.Navigation, hostRedirects), isElsewhere)
}

// MenuKeys returns the front matter keys by which a page puts itself in a menu.
func (s *Setup) MenuKeys() (keys []string) {
	for _, n := range s.Navigation {
		keys = append(keys, n.PageKeys...)
	}
	return keys
}
