package pages

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// signer is who commits the signatures of what has been merged.
var signer = &access.Caller{
	Principal: access.Principal{ID: access.DeriveID("galley", "signer"), Name: "galley-signer", Kind: access.Agent},
	Direct:    true,
}

// retryAfter is the wait after signing has failed, as while a person is merging.
const retryAfter = 10 * time.Second

// KeepSigning signs builds as they reach the live branch, until ctx is done.
func (p *Pages) KeepSigning(ctx context.Context, site *core.Site) {
	var done *snapshot.Snapshot
	for ctx.Err() == nil {
		moved, live := site.Moved(), site.Live()
		var retry <-chan time.Time
		if p.SignSince(ctx, site, done) {
			done = live
		} else {
			moved, retry = nil, time.After(retryAfter)
		}
		select {
		case <-moved:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// SignSince signs what waits on the live branch, unless nothing published has
// changed since was, which may be nil. It logs a failure, and reports whether there was none.
func (p *Pages) SignSince(ctx context.Context, site *core.Site, was *snapshot.Snapshot) bool {
	if site.RequireWriter() != nil { // a replica gets its signatures from the writer
		return true
	}
	var err error
	for more := len(site.Live().ChangedUnder(was, config.PublishedDir+"/")) > 0; more && err == nil; {
		more, err = p.signOnce(ctx, site)
	}
	if err != nil && ctx.Err() == nil {
		site.Log.Warn("cannot sign what has been merged", "error", err)
	}
	return err == nil
}

// signOnce makes one commit of what can be signed now, and reports whether it signed a tree.
func (p *Pages) signOnce(ctx context.Context, site *core.Site) (signedTree bool, _ error) {
	live := site.Live()
	ready, held := p.proposals(live)
	for _, problem := range held {
		site.Log.Warn("a build is not signed; build the page again", "path", problem.Path, "problem", problem.Message)
	}
	if len(ready) == 0 && len(waiting(live.State, publishing.PendingPublicationsDir)) == 0 && !publishing.IndexIsStale(live.State.Committed()) {
		return false, nil
	}
	keys, err := p.Keys.Signer(live.State, site.Now())
	if err != nil {
		return false, err
	}
	signedTree, _, err = core.Write(ctx, site, core.Request{Caller: signer, Tool: "sign"}, func(tx *core.Tx) (core.Reply[bool], error) {
		signing, err := keys.Begin(tx.State, tx)
		if err != nil {
			return nil, err
		}
		if err := signPublications(tx, signing); err != nil {
			return nil, err
		}
		signed, err := signTrees(tx, signing, ready)
		if err != nil {
			return nil, err
		}
		// An index that does not verify is for `galley keys resign`, and holds up no publication.
		if publishing.IndexIsStale(tx.State) && signing.Prune() == nil {
			tx.Describe("Take deleted pages out of the index")
		}
		return core.Returns(signed), signing.Finish()
	})
	return signedTree, err
}

// signPublications signs those that wait on the live branch. Any that cannot be read stay.
func signPublications(tx *core.Tx, signing *publishing.Signing) error {
	for _, r := range waiting(tx.Main.State, publishing.PendingPublicationsDir) {
		item, problem := publishing.ReadItem(tx.Main.State, r)
		var pin publishing.Pin
		if problem != nil || json.Unmarshal(item.Payload, &pin) != nil || pin.In(publishing.PendingPublicationsDir) != r.Path || !tx.State.Latest(r.Path).Exists() {
			continue
		}
		if err := tx.Remove(r.Path); err != nil {
			return err
		}
		c := components.CatalogOf(tx.Snapshot).Get(pin.UID)
		if c == nil {
			tx.Describe("Drop a publication of a deleted component")
			continue
		}
		tx.Describe("Sign component " + c.Name)
		if err := signing.Publication(pin, item.Payload); err != nil {
			return err
		}
	}
	return nil
}

func signTrees(tx *core.Tx, signing *publishing.Signing, ready []proposal) (signed bool, _ error) {
	for _, tree := range ready {
		if tx.State.Latest(tree.file.Path).Hash() != tree.file.Blob || signedDigest(tx.State, tree.Page) != tree.Base {
			continue // whatever changed that brings another pass
		}
		if err := signing.Tree(tree.Page, tree.Payload); err != nil {
			tx.Site.Log.Warn("a build is not signed", "path", tree.file.Path, "problem", err)
			continue
		}
		if err := tx.Remove(tree.file.Path); err != nil {
			return false, err
		}
		tx.Describe("Sign page " + tree.Page)
		signed = true
	}
	return signed, nil
}
