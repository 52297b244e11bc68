package pages

import (
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/schema/value"
)

// Ref names a page.
type Ref struct {
	Page string `json:"page"`
}

// Target names a page as it was read.
type Target struct {
	Ref     `json:",embed"`
	Version string `json:"version"`
}

func (p *Pages) edit(tx *core.Tx, in Target) (*page, error) {
	pg, err := p.open(tx.Snapshot, in.Page)
	if err != nil {
		return nil, err
	}
	return pg, tx.CheckVersion(pg.file, in.Version, "page "+pg.name)
}

// save splices top-level keys into the page's file.
func (p *Pages) save(tx *core.Tx, pg *page, subject string, set ...value.Member) (core.Reply[core.Versioned], error) {
	next, err := pg.document.ApplyToTree(set)
	if err != nil || next == pg.document {
		return core.NewVersion(pg.file), core.Explain(pg.file, err)
	}
	return p.put(tx, pg, subject, next)
}

func (p *Pages) put(tx *core.Tx, pg *page, subject string, next *codec.Document) (core.Reply[core.Versioned], error) {
	p.remember(odb.BlobHash([]byte(next.Source())), next)
	tx.Describe(subject)
	return core.NewVersion(pg.file), tx.Put(pg.file, next.Source())
}

func asRoot(root stored) value.Member { return value.Member{Key: "root", Value: value.Object(root)} }

func usable(s *snapshot.Snapshot, uid string) (*components.Component, error) {
	c := components.CatalogOf(s).Get(uid)
	if c == nil || !components.IsPublished(s, uid) {
		return nil, fault.New(fault.UnpublishedComponent, "%.100s. Give the uid of a component that has a publication; list_components shows them.", uid)
	}
	return c, nil
}

// CreateInput is a new page.
type CreateInput struct {
	Name      string `json:"name"`
	Component string `json:"component"`
}

// Create makes a page whose root is a new node.
func (p *Pages) Create(tx *core.Tx, in CreateInput) (core.Reply[core.Versioned], error) {
	if err := checkName(in.Name); err != nil {
		return nil, err
	}
	if p.fileOf(tx.Snapshot, in.Name) != nil {
		return nil, fault.New(fault.PageExists, "%s. Choose another name, or edit that page.", in.Name)
	}
	c, err := usable(tx.Snapshot, in.Component)
	if err != nil {
		return nil, err
	}
	pg := &page{name: in.Name, file: pathOf(tx.Snapshot, publishing.Stem(in.Name))}
	for r := range tx.State.Files(tx.Config.Folders.Pages + "/") {
		if strings.EqualFold(r.Path, pg.file) { // a person's About.yaml, for "about"
			pg.file = pathOf(tx.Snapshot, publishing.HashedStem(in.Name))
		}
	}
	pg.document, err = codec.Parse(pg.file, "")
	if err != nil {
		return nil, err
	}
	fields := []value.Member{{Key: "name", Value: in.Name}, asRoot(newNode(c))}
	if pg.file == pathOf(tx.Snapshot, in.Name) {
		fields = fields[1:]
	}
	return p.save(tx, pg, "Create page "+in.Name, fields...)
}

// SetValuesInput holds values by attribute uid.
type SetValuesInput struct {
	NodeRef `json:",embed"`
	Values  value.Object `json:"values"`
}

// SetValues changes some values of one node.
func (p *Pages) SetValues(tx *core.Tx, in SetValuesInput) (core.Reply[core.Versioned], error) {
	pg, err := p.edit(tx, in.Target)
	if err != nil {
		return nil, err
	}
	n, err := pg.tree(tx.Snapshot).need(in.Node)
	if err != nil {
		return nil, err
	}
	next, titles := n.stored, []string{}
	for _, m := range in.Values {
		a := n.attribute(m.Key)
		if a == nil {
			return nil, fault.New(fault.InvalidValue, "%.100s: the node has no such attribute. get_page gives the uids.", m.Key)
		} else if a.Type == components.Slot {
			return nil, fault.New(fault.SlotNotAValue, "%s. Change a slot with add_node, move_node and remove_node.", a.UID)
		} else if err := a.Check(m.Value); err != nil {
			return nil, fault.New(fault.InvalidValue, "%s: %v. get_component gives the schema of %q.", a.UID, err, a.Title)
		}
		if old, isStored := n.stored.get(a); !value.Equal(old, m.Value) || !isStored && n.stored.find(a) != nil {
			next, titles = next.with(a, m.Value), append(titles, a.Title)
		}
	}
	name, _ := n.identity()
	return p.save(tx, pg, "Update page "+pg.name+": "+strings.Join(titles, ", ")+" of "+name, asRoot(n.becomes(next)))
}

// PreviewInput says where the site shows a page.
type PreviewInput struct {
	Target `json:",embed"`
	URL    string `json:"url"`
}

// SetPreviewURL sets the address to which links to the page resolve.
func (p *Pages) SetPreviewURL(tx *core.Tx, in PreviewInput) (core.Reply[core.Versioned], error) {
	pg, err := p.edit(tx, in.Target)
	if err != nil {
		return nil, err
	}
	if in.URL == pg.previewURL() {
		return core.NewVersion(pg.file), nil
	}
	return p.save(tx, pg, "Update page "+pg.name+": preview URL", value.Member{Key: "previewURL", Value: in.URL})
}
