package components

import (
	"context"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components/source"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
)

// PublishInput names a component and says what is new in it.
type PublishInput struct {
	Ref  `json:",embed"`
	Note string `json:"note"`
}

// Warning is a finding that does not stop a publication.
type Warning struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Line    int    `json:"line,omitzero"`
}

// PublishResult is the result of Publish.
type PublishResult struct {
	Published `json:",embed"`
	Warnings  []Warning `json:"warnings"`
}

// Compiled is a PublishInput with its slow work done.
type Compiled struct {
	PublishInput
	keys publishing.Ready
	// digest is that of the module that code and findings come from.
	digest, code string
	findings     []source.Diagnostic
}

// CompileWith returns the part of publishing that runs ahead of the queue.
func CompileWith(keys *publishing.Keyring) func(context.Context, *core.View, PublishInput) (Compiled, error) {
	return func(_ context.Context, v *core.View, in PublishInput) (Compiled, error) {
		compiled := Compiled{PublishInput: in}
		c, err := CatalogOf(v.Snapshot).need(in.UID)
		if err != nil {
			return compiled, err
		}
		if c.Type == Dynamic {
			module, err := c.Module(v.Snapshot)
			if err != nil {
				return compiled, err
			}
			compiled.digest = module.Digest()
			compiled.code, compiled.findings = source.Compile(module)
		}
		compiled.keys = keys.Ready(v)
		return compiled, nil
	}
}

// Publish stores a new publication: signed at once on the live branch, and to wait under review.
func Publish(tx *core.Tx, in Compiled) (core.Reply[PublishResult], error) {
	c, err := CatalogOf(tx.Snapshot).need(in.UID)
	if err != nil {
		return nil, err
	}
	tx.RelyOn(c.Path, c.SourcePath())
	module, err := c.Module(tx.Snapshot)
	if err != nil {
		return nil, err
	}
	warnings, err := in.judge(c, module)
	if err != nil {
		return nil, err
	}
	var signing *publishing.Signing
	if !publishing.Waits(tx) {
		signing, err = in.keys.Begin(tx)
		if err != nil {
			return nil, err
		}
	}
	at := tx.Now.UnixMilli()
	if last, _ := Latest(tx.Snapshot, c.UID); last != nil { // one that cannot be read is replaced
		if last.isOf(c, module) && !publishing.IsVoid(tx.State, last.Pin) {
			return nil, fault.New(fault.ComponentUnchanged, "Nothing has changed since the last publication, %s. Pages can use that one.", last.PublicationID)
		}
		at = max(at, last.PublishedAt+1)
	}
	p := c.Publication(string(tx.Caller.Kind)+":"+tx.Caller.Name, in.Note, in.code, at)
	tx.Describe("Publish component " + c.Name)
	return core.Returns(PublishResult{Published{p.PublicationID, at}, warnings}), p.store(tx, signing)
}

// judge returns the warnings, or the fault that stops the publication.
func (in Compiled) judge(c *Component, module source.Module) (warnings []Warning, _ error) {
	if c.Type == Dynamic && module.Digest() != in.digest {
		return nil, fault.New(fault.ModifiedSince, "component %s has changed since this call began. Publish it again, and not in the batch that edits it.", c.UID)
	}
	for _, d := range in.findings {
		if d.Severity == source.Fatal {
			return nil, fault.New(fault.InvalidSource, "%s", d).With(Findings{in.findings})
		}
		warnings = append(warnings, Warning{d.Rule, d.Message, d.Line})
	}
	return warnings, nil
}

// Findings are the details of a fault in the source.
type Findings struct {
	Diagnostics []source.Diagnostic `json:"diagnostics"`
}

func (p *Publication) store(tx *core.Tx, signing *publishing.Signing) error {
	payload, err := p.Payload()
	if err != nil {
		return err
	}
	if signing != nil {
		return signing.Publication(p.Pin, payload)
	}
	text, err := publishing.Item{Payload: payload}.Text()
	if err != nil {
		return err
	}
	return tx.Put(p.In(publishing.PendingPublicationsDir), text)
}
