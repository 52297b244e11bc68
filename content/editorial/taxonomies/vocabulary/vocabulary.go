// Package vocabulary reads a site's taxonomies and their terms. Package taxonomies changes them.
package vocabulary

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/schema"
)

const (
	definitionName = "taxonomy.yaml"
	// DeletedPath lists the taxonomies that need no file and that a site has deleted.
	DeletedPath = config.Dir + "/schema/taxonomies.yaml"
)

// Labels name a taxonomy in one locale.
type Labels struct {
	Label         string `json:"label,omitzero"`
	LabelSingular string `json:"labelSingular,omitzero"`
}

// Definition is what a taxonomy's file holds.
type Definition struct {
	Labels `json:",embed"`
	// Locale is that of Labels, if it is not the default.
	Locale       string   `json:"locale,omitzero"`
	Hierarchical bool     `json:"hierarchical,omitzero"`
	Collections  []string `json:"collections,omitempty"`
	// Key holds the terms in entries' files; see [Taxonomy.KeyIn].
	Key          string            `json:"key,omitzero"`
	Translations map[string]Labels `json:"translations,omitempty"`
}

// Taxonomy is a way to classify entries. Callers must not change one that Of returns.
type Taxonomy struct {
	Name string
	Definition
	// HasFile is false for a built-in taxonomy that nobody has used yet.
	HasFile bool
	// Problem is set if the file cannot be read. Definition is then its last that could.
	Problem *snapshot.Problem
}

// builtIn are the taxonomies that every site starts with.
var builtIn = []*Taxonomy{
	{Name: "category", Definition: Definition{Labels: Labels{"Categories", "Category"}, Hierarchical: true, Collections: []string{"posts"}}},
	{Name: "tag", Definition: Definition{Labels: Labels{"Tags", "Tag"}, Collections: []string{"posts"}}},
}

// IsBuiltIn reports whether a site has a taxonomy of that name until it deletes it.
func IsBuiltIn(name string) bool { return named(builtIn, name) != nil }

// Deleted is the content of the file at DeletedPath.
type Deleted struct {
	Names []string `json:"deleted"`
}

// Vocabulary is all taxonomies of a snapshot.
type Vocabulary struct {
	// All has the built-in ones first, and the others by name.
	All      []*Taxonomy
	Problems []*snapshot.Problem
}

func dir(s *snapshot.Snapshot) string { return s.Config.Folders.Data + "/taxonomies" }

// Path returns the file that defines a taxonomy.
func Path(s *snapshot.Snapshot, name string) string {
	return dir(s) + "/" + name + "/" + definitionName
}

func isDefinition(file string) bool {
	name, rest, _ := strings.Cut(file, "/")
	return rest == definitionName && name[0] != '.'
}

// Of returns the taxonomies of a snapshot.
func Of(s *snapshot.Snapshot) *Vocabulary {
	return snapshot.FromFolder(s, dir(s), isDefinition, func(files []snapshot.DataFile[Definition]) *Vocabulary {
		v := &Vocabulary{}
		var written []*Taxonomy
		for _, f := range files {
			if f.Problem != nil {
				v.Problems = append(v.Problems, f.Problem)
			}
			written = append(written, &Taxonomy{Name: path.Dir(f.Name), Definition: *cmp.Or(f.Value, &Definition{}), HasFile: true, Problem: f.Problem})
		}
		deleted, _ := snapshot.Decoded[Deleted](s, DeletedPath) // a change of it is a change of the Schema
		for _, t := range ofFields(s.Collections) {
			if named(written, t.Name) == nil && !slices.Contains(deleted.Names, t.Name) {
				written = append(written, t)
			}
		}
		for _, t := range builtIn {
			if own := named(written, t.Name); own != nil || !slices.Contains(deleted.Names, t.Name) {
				v.All = append(v.All, cmp.Or(own, t))
			}
		}
		v.All = append(v.All, slices.DeleteFunc(written, func(t *Taxonomy) bool { return IsBuiltIn(t.Name) })...)
		return v
	})
}

// Named returns the taxonomy of that name, or nil.
func (v *Vocabulary) Named(name string) *Taxonomy { return named(v.All, name) }

func named(all []*Taxonomy, name string) *Taxonomy {
	if i := slices.IndexFunc(all, func(t *Taxonomy) bool { return t.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// Names lists the taxonomies for a message.
func (v *Vocabulary) Names() string {
	names := make([]string, len(v.All))
	for i, t := range v.All {
		names[i] = t.Name
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// KeyIn returns the key under which a collection's files hold the terms, or ""
// if they cannot. It is Key, or else the name. A field keeps its key, unless
// Key spells that out and the taxonomy lists the collection.
func (t *Taxonomy) KeyIn(c *schema.Collection) string {
	key := cmp.Or(t.Key, t.Name)
	if t.IsFieldOf(c) {
		return key
	}
	takesOver := t.Key != "" && slices.Contains(t.Collections, c.Slug)
	if !t.HasFile || (c.Field(key) != nil && !takesOver) || !c.MayHoldTerms(key) {
		return ""
	}
	return key
}

// TermFields are what a term's file holds.
type TermFields struct {
	Label       string `json:"label,omitzero"`
	Description string `json:"description,omitzero"`
	// Parent is the slug of another term.
	Parent string `json:"parent,omitzero"`
}

// Term is one value of a taxonomy in one locale.
type Term = localized.Item[TermFields]

// Terms are those of one taxonomy.
type Terms struct{ *localized.Set[TermFields] }

// Parent returns a term's parent, in its own locale if it is there, or nil.
func (all Terms) Parent(term *Term) *Term {
	if term.Fields.Parent == "" {
		return nil
	}
	parent := all.Resolve(term.Fields.Parent, term.Locale)
	if parent == nil {
		return nil
	}
	return cmp.Or(all.Translation(parent.Group, term.Locale), parent)
}

// MaxDepth is how many levels of terms there may be.
const MaxDepth = 100

// Lineage returns a term and those above it. It ends after MaxDepth, and so
// also if a person has written a cycle.
func (all Terms) Lineage(term *Term) (line []*Term) {
	for ; term != nil && len(line) < MaxDepth; term = all.Parent(term) {
		line = append(line, term)
	}
	return line
}

// IsWithin reports whether a term is of a group, or lies below one that is.
func (all Terms) IsWithin(term *Term, group string) bool {
	return slices.ContainsFunc(all.Lineage(term), func(above *Term) bool { return above.Group == group })
}
