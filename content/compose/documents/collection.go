// Package documents keeps collections of plain records: one YAML file each,
// checked by JSON Schema, with no drafts, and read and written by field grants.
package documents

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/constraint"
	"github.com/galley-cms/galley/schema/value"
)

// definition is a collection's file.
type definition struct {
	Kind string `json:"kind"`
	// PrimaryKey is the field in which reads give a document's id; "id" if empty.
	PrimaryKey string       `json:"primaryKey,omitzero"`
	Schema     value.Object `json:"schema"`
}

type collection struct {
	name, key string
	written   value.Object
	// rules is nil if no version of the definition could be read.
	rules   *constraint.Schema
	problem *snapshot.Problem
}

func parseCollection(state *history.State, r *history.Revision) *collection {
	c := &collection{name: snapshot.YAMLStem(config.DocumentSchemasDir, r.Path)}
	if c.name == "" {
		return nil
	}
	_, c.problem = snapshot.LastGood(state, r, func(d *definition) (err error) {
		if d.Kind != "documents" || d.Schema == nil {
			return errors.New("a collection of documents has `kind: documents`, and a JSON Schema under `schema`")
		}
		if err := schema.CheckFolder(c.name); err != nil {
			return err
		}
		c.rules, err = constraint.Compile(d.Schema)
		if err != nil {
			return fmt.Errorf("schema: %w", err)
		}
		c.key, c.written = cmp.Or(d.PrimaryKey, "id"), d.Schema
		return nil
	})
	return c
}

func collectionsOf(s *snapshot.Snapshot) []*collection {
	return slices.SortedFunc(maps.Values(snapshot.Parsed(s, config.DocumentSchemasDir, parseCollection)),
		func(a, b *collection) int { return strings.Compare(a.name, b.name) })
}

func (c *collection) folder(s *snapshot.Snapshot) string {
	return path.Join(s.Config.Folders.Documents, c.name)
}

// Named is an item of ListCollections.
type Named struct {
	Name string `json:"name"`
}

// ListCollections lists those on which the caller holds a grant.
func ListCollections(v *core.View, _ struct{}) (names []Named, _ error) {
	for _, c := range collectionsOf(v.Snapshot) {
		if v.Caller.MayAny("collection", c.name) {
			names = append(names, Named{c.name})
		}
	}
	return names, nil
}

// In names a collection.
type In struct {
	Collection string `json:"collection"`
}

func (in In) find(v *core.View) (*collection, error) {
	for _, c := range collectionsOf(v.Snapshot) {
		if c.name == in.Collection && c.rules == nil {
			return nil, c.problem.Fault()
		} else if c.name == in.Collection {
			return c, nil
		}
	}
	return nil, fault.New(fault.NoSuchCollection, "%.100s. list_collections names those that hold documents; for entries, use content_list.", in.Collection)
}

// Info describes a collection.
type Info struct {
	Name       string       `json:"name"`
	PrimaryKey PrimaryKey   `json:"primaryKey"`
	Schema     value.Object `json:"schema"`
}

// PrimaryKey is the field that holds a document's id.
type PrimaryKey struct {
	Key    string       `json:"key"`
	Schema value.Object `json:"schema"`
}

// GetCollection returns a collection's definition.
func GetCollection(v *core.View, in In) (Info, error) {
	c, err := in.find(v)
	if err != nil {
		return Info{}, err
	}
	return Info{c.name, PrimaryKey{c.key, value.Object{{Key: "type", Value: "string"}}}, c.written}, nil
}
