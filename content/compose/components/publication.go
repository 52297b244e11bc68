package components

import (
	"encoding/binary"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/compose/components/source"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

// Published names a publication. The time is in milliseconds since 1970.
type Published struct {
	PublicationID string `json:"publicationId"`
	PublishedAt   int64  `json:"publishedAt"`
}

// Publication is a component as it was at one moment. It is what consumers get, and never changes.
type Publication struct {
	publishing.Pin `json:",embed"`
	PublisherID    string                        `json:"publisherId"`
	PublishedAt    int64                         `json:"publishedAt"`
	Note           string                        `json:"note"`
	Type           string                        `json:"type"`
	Name           string                        `json:"name"`
	Attributes     map[string]publishedAttribute `json:"attributes"`
	AttributeOrder []string                      `json:"attributeOrder"`
	Executables    []executable                  `json:"executables,omitzero"`
}

type publishedAttribute struct {
	Declared `json:",embed"`
	Name     string `json:"name"`
}

// executable has no ceilings, because the code has no counters to enforce any.
type executable struct {
	Platform       string `json:"platform"`
	ExecutableCode string `json:"executableCode"`
	CompiledAt     int64  `json:"compiledAt"`
}

// Publication returns a new one of the component. code is what source.Compile made, if it is dynamic.
func (c *Component) Publication(publisher, note, code string, at int64) *Publication {
	p := &Publication{
		Pin:         publishing.Pin{UID: c.UID, PublicationID: publicationID(at)},
		PublisherID: publisher, PublishedAt: at, Note: note, Type: c.Type, Name: c.Name, Attributes: map[string]publishedAttribute{},
	}
	for _, a := range c.Attributes {
		p.Attributes[a.UID], p.AttributeOrder = publishedAttribute{a.Declared, a.Title}, append(p.AttributeOrder, a.UID)
	}
	if c.Type == Dynamic {
		p.Executables = []executable{{"web-esmodule", code, at}}
	}
	return p
}

// publicationID is a UUID of version 7 for that time. The latest publication is
// thus the last by name, with no pointer for two changes to clash over.
func publicationID(at int64) string {
	id := uuid.New()
	binary.BigEndian.PutUint64(id[:], uint64(at)<<16|0x7000|uint64(binary.BigEndian.Uint16(id[6:])&0x0fff))
	return id.String()
}

// Payload returns the publication as it is signed.
func (p *Publication) Payload() (jsontext.Value, error) {
	return json.Marshal(p, json.Deterministic(true))
}

// Checked returns the attributes in their order.
func (p *Publication) Checked() ([]*Attribute, error) {
	declared := make([]Declared, len(p.AttributeOrder))
	for i, uid := range p.AttributeOrder {
		declared[i] = p.Attributes[uid].Declared
	}
	return checkAttributes(declared)
}

// isOf reports whether publishing the component would give nothing new.
func (p *Publication) isOf(c *Component, module source.Module) bool {
	return p.Name == c.Name && p.Type == c.Type &&
		(c.Type != Dynamic || len(p.Executables) == 1 && strings.HasSuffix(p.Executables[0].ExecutableCode, module.Stamp())) &&
		slices.EqualFunc(p.AttributeOrder, c.Attributes, func(uid string, a *Attribute) bool {
			return uid == a.UID && p.Attributes[uid].Type == a.Type && value.Equal(p.Attributes[uid].Schema, a.Schema)
		})
}

// publicationsOf yields the files of a component's publications, signed or waiting.
func publicationsOf(state *history.State, uid string) iter.Seq[*history.Revision] {
	return func(yield func(*history.Revision) bool) {
		for _, folder := range []string{publishing.PendingPublicationsDir, publishing.PublicationsDir} {
			for r := range state.Files(folder + "/" + uid + "/") {
				if path.Ext(r.Path) == ".json" && !yield(r) {
					return
				}
			}
		}
	}
}

// IsPublished reports whether a component has a publication.
func IsPublished(s *snapshot.Snapshot, uid string) bool {
	for range publicationsOf(s.State, uid) {
		return true
	}
	return false
}

// Latest returns a component's newest publication, or nil.
func Latest(s *snapshot.Snapshot, uid string) (*Publication, *snapshot.Problem) {
	var newest *history.Revision
	for r := range publicationsOf(s.State, uid) {
		if newest == nil || path.Base(r.Path) >= path.Base(newest.Path) {
			newest = r
		}
	}
	if newest == nil {
		return nil, nil
	}
	item, problem := publishing.ReadItem(s.State, newest)
	p := &Publication{}
	if problem == nil {
		problem = snapshot.ProblemIn(newest.Path, json.Unmarshal(item.Payload, p))
	}
	if problem != nil {
		return nil, problem
	}
	return p, nil
}
