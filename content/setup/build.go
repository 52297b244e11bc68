package setup

import (
	"errors"
	"fmt"
	"time"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/components/source"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

// Put makes a settling a [publishing.Writer].
func (s *settling) Put(file, text string) error {
	s.edits = append(s.edits, history.Edit{Path: file, Data: []byte(text)})
	return nil
}

// sofar returns the site with the edits planned until now.
func (s *settling) sofar() (*snapshot.Snapshot, error) {
	state, err := s.state.Commit(history.Note{}, s.edits)
	if err != nil {
		return nil, err
	}
	return snapshot.New(state), nil
}

// build publishes the starter's components and builds its pages. A starter
// cannot come with them signed, since each site has keys of its own.
func (s *settling) build(keys *publishing.Keyring, now time.Time) error {
	site, err := s.sofar()
	if err != nil {
		return err
	}
	signer, err := keys.Signer(site.State, now)
	if err != nil {
		return err
	}
	signing, err := signer.Begin(site.State, s)
	for _, c := range components.CatalogOf(site).All {
		if err == nil {
			err = publish(site, c, signing, now)
		}
	}
	if err == nil {
		site, err = s.sofar()
	}
	if err != nil {
		return err
	}
	p := &pages.Pages{}
	for _, name := range p.Names(site) {
		tree, err := p.Render(site, name)
		if err == nil {
			err = signing.Tree(name, tree)
		}
		if err != nil {
			return err
		}
	}
	return signing.Finish()
}

func publish(site *snapshot.Snapshot, c *components.Component, signing *publishing.Signing, now time.Time) error {
	code := ""
	if c.Type == components.Dynamic {
		module, err := c.Module(site)
		var findings []source.Diagnostic
		code, findings = source.Compile(module)
		if err != nil || code == "" {
			return errors.Join(err, fmt.Errorf("compile %s: %v", c.SourcePath(), findings))
		}
	}
	p := c.Publication("galley", "From the starter site", code, now.UnixMilli())
	payload, err := p.Payload()
	if err != nil {
		return err
	}
	return signing.Publication(p.Pin, payload)
}
