// Package components keeps what pages are made of: each component's attributes
// in a YAML file, its code beside that, and its publications.
package components

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
)

// Dynamic is the type of a component whose code is kept here. That of a
// "prebuilt" one is in the app that shows the pages.
const Dynamic = "dynamic"

// header is a component's file.
type header struct {
	UID        string     `json:"uid,omitzero"`
	Name       string     `json:"name,omitzero"`
	Type       string     `json:"type,omitzero"`
	Attributes []Declared `json:"attributes,omitempty"`
}

// Component is a checked header.
type Component struct {
	UID, Name, Type string
	Attributes      []*Attribute
	Path            string
	// Problem is set if the file cannot be read. The rest is then from its last version that could.
	Problem *snapshot.Problem

	// written is the file, with the uids that it leaves out.
	written header
	// since is the Seq of the file's first revision.
	since int
}

// Stem is the file's name without its extension.
func (c *Component) Stem() string { return strings.TrimSuffix(path.Base(c.Path), ".yaml") }

// SourcePath is where a dynamic component's body is.
func (c *Component) SourcePath() string { return strings.TrimSuffix(c.Path, ".yaml") + ".ts" }

// DeriveUID gives a uid to what a person has written without one. Pages and
// publications store these, so the derivation must never change.
func DeriveUID(parts ...string) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(strings.Join(parts, "\x00"))).String()
}

var componentUID = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,63}$`)

func parseComponent(state *history.State, r *history.Revision) *Component {
	if snapshot.YAMLStem(path.Dir(r.Path), r.Path) == "" {
		return nil
	}
	c := &Component{Path: r.Path}
	for at := r; at != nil; at = at.Prior {
		c.since = at.Seq
	}
	_, c.Problem = snapshot.LastGood(state, r, c.take)
	return c
}

func (c *Component) take(h *header) error {
	h.UID = cmp.Or(h.UID, DeriveUID("component", c.Stem()))
	for i, a := range h.Attributes {
		h.Attributes[i].UID = cmp.Or(a.UID, DeriveUID(h.UID, a.Schema.String("title")))
	}
	if !componentUID.MatchString(h.UID) || (h.Type != "prebuilt" && h.Type != Dynamic) {
		return errors.New("type must be prebuilt or dynamic, and uid, if given, lower-case letters, digits and hyphens")
	}
	attributes, err := checkAttributes(h.Attributes)
	if known, is := errors.AsType[*fault.Error](err); is {
		return fmt.Errorf("%s: %s", known.Code, strings.TrimSuffix(known.Message, "."))
	}
	c.UID, c.Name, c.Type, c.Attributes, c.written = h.UID, cmp.Or(h.Name, c.Stem()), h.Type, attributes, *h
	return nil
}

// Catalog is a site's components.
type Catalog struct {
	// All is sorted by name.
	All      []*Component
	Problems []*snapshot.Problem
	byUID    map[string]*Component
}

type catalogName struct{}

// CatalogOf returns the components of a snapshot.
func CatalogOf(s *snapshot.Snapshot) *Catalog {
	return snapshot.Derive(s, catalogName{}, func(*snapshot.Snapshot, *Catalog) *Catalog {
		folder := s.Config.Folders.Components
		files := snapshot.Parsed(s, folder, parseComponent)
		catalog := &Catalog{byUID: make(map[string]*Component, len(files))}
		// Of a file and its copy, the older keeps the uid.
		olderFirst := func(a, b *Component) int {
			return cmp.Or(cmp.Compare(a.since, b.since), strings.Compare(a.Path, b.Path))
		}
		for _, c := range slices.SortedFunc(maps.Values(files), olderFirst) {
			if path.Dir(c.Path) == folder {
				catalog.add(c)
			}
		}
		slices.SortFunc(catalog.All, func(a, b *Component) int {
			return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
		})
		return catalog
	})
}

func (k *Catalog) add(c *Component) {
	if c.Problem != nil {
		k.Problems = append(k.Problems, c.Problem)
	}
	if twin := k.byUID[c.UID]; twin != nil {
		k.Problems = append(k.Problems, &snapshot.Problem{Path: c.Path, Message: "it has the uid of " + twin.Path + "; remove the uid lines from the copy"})
	} else if c.UID != "" {
		k.byUID[c.UID], k.All = c, append(k.All, c)
	}
}

// Get returns the component with a uid, or nil.
func (k *Catalog) Get(uid string) *Component { return k.byUID[uid] }

func (k *Catalog) need(uid string) (*Component, error) {
	if c := k.Get(uid); c != nil {
		return c, c.Problem.Fault()
	}
	advice := "list_components gives the uids"
	if len(k.Problems) > 0 {
		advice += "; it leaves out files that cannot be read, such as " + k.Problems[0].String()
	}
	return nil, fault.New(fault.NoSuchComponent, "%.100s. %s.", uid, advice)
}

// Check is the rule that finds components whose files are not valid.
func Check(s *snapshot.Snapshot, in check.Scope) []check.Finding {
	if !in.Touches(s.Config.Folders.Components) {
		return nil
	}
	return check.Problems(CatalogOf(s).Problems...)
}
