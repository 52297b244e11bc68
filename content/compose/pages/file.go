// Package pages keeps trees of components, one YAML file a page, and builds
// them into the signed trees that consumers read.
package pages

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Pages works on a site's pages. It is safe on any goroutine.
type Pages struct {
	// Keys is needed only to build and delete.
	Keys *publishing.Keyring

	mu sync.Mutex
	// parsed holds the files last used, so that a run of edits parses none twice.
	parsed      map[odb.Hash]*codec.Document
	parsedBytes int
}

const maxParsedBytes = 4 << 20

func (p *Pages) remember(blob odb.Hash, document *codec.Document) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.parsed == nil || p.parsedBytes > maxParsedBytes {
		p.parsed, p.parsedBytes = map[odb.Hash]*codec.Document{}, 0
	}
	p.parsed[blob], p.parsedBytes = document, p.parsedBytes+document.Size()
}

func (p *Pages) parse(state *history.State, r *history.Revision) (*codec.Document, *snapshot.Problem) {
	p.mu.Lock()
	document := p.parsed[r.Blob]
	p.mu.Unlock()
	if document == nil {
		text, err := snapshot.Text(state, r)
		if err == nil {
			document, err = codec.Parse(r.Path, text)
		}
		if err != nil {
			return nil, snapshot.ProblemIn(r.Path, err)
		}
		p.remember(r.Blob, document)
	}
	if root, _ := document.Fields.Get("root"); !isNode(root) {
		return nil, &snapshot.Problem{Path: r.Path, Message: "a page needs a root, with its component"}
	}
	return document, nil
}

func checkName(name string) error {
	length := utf8.RuneCountInString(name)
	if length < 1 || length > 200 || name == "." || name == ".." || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.New(fault.InvalidPageName, `%.210q. A page's name has 1 to 200 characters, none of them "/", "\" or a control character, and is not "." or "..".`, name)
	}
	return nil
}

func pathOf(s *snapshot.Snapshot, stem string) string {
	return s.Config.Folders.Pages + "/" + stem + ".yaml"
}

// fileOf returns a page's file, or nil. A person's own may have any name, which is then the page's.
func (p *Pages) fileOf(s *snapshot.Snapshot, name string) *history.Revision {
	for _, stem := range []string{name, publishing.HashedStem(name)} {
		if r := s.State.Latest(pathOf(s, stem)); r.Exists() && (stem != name || p.nameOf(s, r) == name) {
			return r
		}
	}
	return nil
}

// nameOf returns "" for a file that is no page. Only a hashed file name sends it to the file's own `name`.
func (p *Pages) nameOf(s *snapshot.Snapshot, r *history.Revision) string {
	stem := snapshot.YAMLStem(s.Config.Folders.Pages, r.Path)
	if !strings.Contains(stem, "~") {
		return stem
	}
	if document, _ := p.parse(s.State, r); document != nil && publishing.HashedStem(document.Fields.String("name")) == stem {
		return document.Fields.String("name")
	}
	return stem
}

// page is a parsed file.
type page struct {
	name, file string
	document   *codec.Document
}

func (p *Pages) open(s *snapshot.Snapshot, name string) (*page, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	r := p.fileOf(s, name)
	if r == nil {
		return nil, fault.New(fault.NoSuchPage, "%s. list_pages gives the names.", name)
	}
	document, problem := p.parse(s.State, r)
	return &page{name, r.Path, document}, problem.Fault()
}

func (pg *page) previewURL() string { return pg.document.Fields.String("previewURL") }

func (pg *page) tree(s *snapshot.Snapshot) *tree {
	return newTree(pg.name, stored(pg.document.Fields.Object("root")), components.CatalogOf(s))
}
