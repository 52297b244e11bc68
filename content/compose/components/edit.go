package components

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Ref names a component.
type Ref struct {
	UID string `json:"uid"`
}

// Summary is an item of List.
type Summary struct {
	UID         string     `json:"uid"`
	Name        string     `json:"name"`
	Type        string     `json:"type"`
	Publication *Published `json:"publication"`
}

func (c *Component) summary(v *core.View) Summary {
	s := Summary{UID: c.UID, Name: c.Name, Type: c.Type}
	if p, _ := Latest(v.Snapshot, c.UID); p != nil { // one that cannot be read is as good as none
		s.Publication = &Published{p.PublicationID, p.PublishedAt}
	}
	return s
}

// List returns the catalog.
func List(v *core.View, _ struct{}) (summaries []Summary, _ error) {
	for _, c := range CatalogOf(v.Snapshot).All {
		summaries = append(summaries, c.summary(v))
	}
	return summaries, nil
}

// Info is a whole component.
type Info struct {
	Summary    `json:",embed"`
	Attributes []Declared `json:"attributes"`
	Version    string     `json:"version"`
}

// Get returns a component in the form that Update takes.
func Get(v *core.View, in Ref) (Info, error) {
	c, err := CatalogOf(v.Snapshot).need(in.UID)
	if err != nil {
		return Info{}, err
	}
	info := Info{Summary: c.summary(v), Version: v.VersionOf(c.Path)}
	for _, a := range c.Attributes {
		info.Attributes = append(info.Attributes, a.Declared)
	}
	return info, nil
}

// CreateInput is a new component, which has no attributes yet.
type CreateInput struct {
	Name string `json:"name"`
	Type string `json:"type" enum:"prebuilt,dynamic"`
}

// Created is the result of Create.
type Created struct {
	UID     string `json:"uid"`
	Version string `json:"version"`
}

func checkName(name string) error {
	if strings.TrimSpace(name) == "" || len([]rune(name)) > 200 {
		return fault.New(fault.Validation, "name must have 1 to 200 characters, not all of them spaces.")
	}
	return nil
}

// Create registers a component, in a file that is named after it and keeps that name.
func Create(tx *core.Tx, in CreateInput) (core.Reply[Created], error) {
	if err := checkName(in.Name); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for r := range tx.State.Files(tx.Config.Folders.Components + "/") {
		taken[schema.FoldName(r.Path)] = true
	}
	first := tx.Config.Folders.Components + "/" + schema.Slugify(in.Name)
	stem := first
	for n := 2; taken[schema.FoldName(stem+".yaml")] || taken[schema.FoldName(stem+".ts")]; n++ {
		stem = first + "-" + strconv.Itoa(n)
	}
	h := header{UID: uuid.NewString(), Name: in.Name, Type: in.Type}
	tx.Describe("Create component " + in.Name)
	return func(v *core.View) (Created, error) { return Created{h.UID, v.VersionOf(stem + ".yaml")}, nil }, core.PutYAML(tx, stem+".yaml", &h)
}

// UpdateInput is all of a component that can change.
type UpdateInput struct {
	Ref        `json:",embed"`
	Version    string     `json:"version"`
	Name       string     `json:"name"`
	Attributes []Declared `json:"attributes" max:"200"`
}

// Update saves a component's name and attributes. No page's file changes: each
// is read by the attributes as they are.
func Update(tx *core.Tx, in UpdateInput) (core.Reply[core.Versioned], error) {
	c, err := CatalogOf(tx.Snapshot).need(in.UID)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckVersion(c.Path, in.Version, "component "+c.UID); err != nil {
		return nil, err
	}
	h := c.written
	h.Attributes, err = c.revise(in.Attributes)
	if err != nil {
		return nil, err
	}
	sameAttribute := func(a, b Declared) bool { return a.UID == b.UID && a.Type == b.Type && value.Equal(a.Schema, b.Schema) }
	if in.Name == c.Name && slices.EqualFunc(h.Attributes, c.written.Attributes, sameAttribute) {
		return core.NewVersion(c.Path), nil
	}
	if err := checkName(in.Name); err != nil {
		return nil, err
	}
	h.Name = in.Name
	tx.Describe("Update component " + in.Name)
	return core.NewVersion(c.Path), core.PutYAML(tx, c.Path, &h)
}

// revise returns the attributes to write. They leave out what the file did not
// have and what goes without saying.
func (c *Component) revise(sent []Declared) ([]Declared, error) {
	revised := make([]Declared, len(sent))
	for i, d := range sent {
		old := slices.IndexFunc(c.written.Attributes, func(a Declared) bool { return a.UID == d.UID })
		var spelled value.Object
		if d.UID == "" {
			d.UID = uuid.NewString()
		} else if old < 0 {
			return nil, fault.New(fault.UnknownAttribute, "%.100s. The component has no such attribute; leave uid out for a new one.", d.UID)
		} else {
			spelled = c.written.Attributes[old].Schema
		}
		implied, full := completed(Declared{Type: d.Type}), completed(d)
		spelledOut := completed(Declared{Type: d.Type, Schema: spelled})
		d.Schema = nil
		for _, m := range full {
			was, isSpelled := spelled.Get(m.Key)
			if meant, _ := spelledOut.Get(m.Key); isSpelled && value.Equal(meant, m.Value) {
				m.Value = was
			}
			if usual, has := implied.Get(m.Key); isSpelled || !has || !value.Equal(usual, m.Value) {
				d.Schema = append(d.Schema, m)
			}
		}
		revised[i] = d
	}
	_, err := checkAttributes(revised)
	return revised, err
}

// Deleted is the result of deleting a component or a page.
type Deleted struct {
	Deleted string `json:"deleted" doc:"Its uid or name."`
}

// FindPins reads the built trees ahead of Delete, which then has only to catch up.
func FindPins(_ context.Context, v *core.View, in Ref) (Ref, error) {
	publishing.PagesPinning(v.Snapshot, in.UID)
	return in, nil
}

// Delete removes a component with its code and publications. Pages that are not built may still use it.
func Delete(tx *core.Tx, in Ref) (core.Reply[Deleted], error) {
	c, err := CatalogOf(tx.Snapshot).need(in.UID)
	if err != nil {
		return nil, err
	}
	if pages := publishing.PagesPinning(tx.Snapshot, c.UID); len(pages) > 0 {
		return nil, fault.New(fault.ComponentInUse, "%s is pinned by %s. Build those pages without it, or delete them.", c.Name, strings.Join(pages, ", "))
	}
	err = tx.Remove(c.Path)
	if c.Type == Dynamic {
		err = errors.Join(err, tx.Remove(c.SourcePath()))
	}
	for r := range publicationsOf(tx.State, c.UID) {
		err = errors.Join(err, tx.Remove(r.Path))
	}
	tx.Describe("Delete component " + c.Name)
	return core.Returns(Deleted{c.UID}), err
}
