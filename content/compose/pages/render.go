package pages

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/storage"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/richtext"
	"github.com/galley-cms/galley/schema/value"
)

// markup is a text to turn into HTML.
type markup struct{ kind, text string }

// rendering builds a tree by the attributes of the publications that it pins,
// which may be older than those that the page was edited by.
type rendering struct {
	pages *Pages
	site  *snapshot.Snapshot
	tree  *tree
	pins  map[string]*pinned
	// html may come filled from an earlier rendering, which makes this one quick.
	html map[markup]string
}

type pinned struct {
	*components.Publication
	attributes []*components.Attribute
}

// Render returns the payload of a page's tree.
func (p *Pages) Render(s *snapshot.Snapshot, name string) (jsontext.Value, error) {
	return p.render(s, name, map[markup]string{})
}

func (p *Pages) render(s *snapshot.Snapshot, name string, html map[markup]string) (jsontext.Value, error) {
	pg, err := p.open(s, name)
	if err != nil {
		return nil, err
	}
	r := &rendering{p, s, pg.tree(s).settled(), map[string]*pinned{}, html}
	root, _, err := r.node(r.tree.nodes[0].stored)
	if err != nil {
		return nil, err
	}
	return json.Marshal(root)
}

func (r *rendering) pin(n stored) (*pinned, error) {
	if known := r.pins[n.reference()]; known != nil {
		return known, nil
	}
	var p *components.Publication
	var problem *snapshot.Problem
	if c := resolve(r.tree.catalog, n.reference()); c != nil {
		p, problem = components.Latest(r.site, c.UID)
	}
	if problem != nil {
		return nil, problem.Fault()
	} else if p == nil {
		return nil, fault.New(fault.UnpublishedComponent, "%.250s, of the node %s, is deleted or has no publication. Publish it, or remove the node.", n.reference(), n.uid())
	}
	attributes, err := p.Checked()
	r.pins[n.reference()] = &pinned{p, attributes}
	return r.pins[n.reference()], err
}

func (r *rendering) node(n stored) (value.Object, *pinned, error) {
	p, err := r.pin(n)
	if err != nil {
		return nil, nil, err
	}
	data := make(value.Object, len(p.attributes))
	for i, a := range p.attributes {
		data[i].Key = a.Title
		data[i].Value, err = r.value(n, a)
		if _, isFault := errors.AsType[*fault.Error](err); isFault {
			return nil, nil, err
		} else if err != nil {
			return nil, nil, fault.New(fault.PageIncomplete, "%q of %s, the node %s: %v. Correct that and build again.", a.Title, p.Name, n.uid(), err)
		}
	}
	return value.Object{
		{Key: "component", Value: p.Name}, {Key: "type", Value: p.Type}, {Key: "uid", Value: p.UID},
		{Key: "publicationId", Value: p.PublicationID}, {Key: "data", Value: data},
	}, p, nil
}

var errRequired = errors.New("it is required")

// value returns what the tree holds for an attribute. An error that is no fault says what the value lacks.
func (r *rendering) value(n stored, a *components.Attribute) (any, error) {
	if a.Type == components.Slot {
		return r.slot(n, a)
	}
	v, isStored := n.get(a)
	isEmpty := v == "" || value.Equal(v, []any{})
	if isEmpty && a.Required {
		return nil, errRequired
	}
	if err := a.Check(v); err != nil && (a.Required || isStored && !isEmpty) {
		return nil, err
	}
	switch a.Type {
	case components.Markdown, components.RichText:
		return r.toHTML(markup{a.Type, v.(string)})
	case components.Link, components.StorageResource:
		return r.addresses(n, v.([]any))
	}
	return v, nil
}

func (r *rendering) slot(n stored, a *components.Attribute) ([]any, error) {
	children := []any{}
	for _, item := range n.items(a) {
		if !isNode(item) {
			continue
		}
		child, p, err := r.node(stored(item.(value.Object)))
		if err != nil {
			return nil, err
		}
		if now := r.tree.catalog.Get(p.UID); !accepts(a, p.Name, p.UID) && (now == nil || !accepts(a, now.Name, p.UID)) {
			return nil, fmt.Errorf("it does not take %s", p.Name)
		}
		children = append(children, child)
	}
	if len(children) == 0 && a.Required {
		return nil, errRequired
	}
	return children, a.Check(make([]any, len(children)))
}

func (r *rendering) toHTML(m markup) (html string, err error) {
	html, known := r.html[m]
	switch {
	case known:
	case m.kind == components.Markdown:
		html, err = richtext.ToHTML(m.text)
	default:
		html = richtext.Sanitise(m.text)
	}
	if err == nil {
		r.html[m] = html
	}
	return html, err
}

// addresses turns links or objects into URLs.
func (r *rendering) addresses(n stored, items []any) ([]any, error) {
	urls := make([]any, len(items))
	for i, item := range items {
		o := item.(value.Object)
		urls[i] = o.String("url")
		if bucket := o.String("bucket"); bucket != "" {
			urls[i] = storage.PublicURL(&r.site.Config, bucket, o.String("name"))
		} else if name := o.String("pageName"); name != "" {
			target, err := r.pages.open(r.site, name)
			if err != nil || !components.IsSafeURL(target.previewURL()) {
				return nil, fault.New(fault.BrokenLink, "%.200s, linked from the node %s, is no page that can be read, or its preview URL is not safe. Correct that, or the link.", name, n.uid())
			}
			urls[i] = target.previewURL()
		}
	}
	return urls, nil
}
