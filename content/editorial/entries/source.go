package entries

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
)

// SourceEdit gives an entry a whole text, front matter included.
type SourceEdit struct {
	Path string
	// Edit returns the new text. It gets that of the pending draft, if there is one.
	Edit   func(source string) (string, error)
	Status snapshot.Status
	LockOverride
}

// EditSource is [Update] for an entry as its file spells it. It returns the entry's id.
func EditSource(tx *core.Tx, in SourceEdit) (id string, err error) {
	role := access.Contributor
	if in.Status == snapshot.StatusPublished {
		role = access.Author
	}
	e, err := open(tx, Target{ID: in.Path}, Guard{LockOverride: in.LockOverride}, role, "update")
	if err != nil {
		return "", err
	}
	if err := e.checkNoClashes(); err != nil {
		return "", err
	}
	doc, err := e.parseEdited(e.working(), in.Edit)
	if err != nil {
		return "", err
	}
	var finish UpdateInput
	if in.Status == snapshot.StatusPublished || e.isLive() && e.draft == nil && EditsLive(&tx.View, in.Status) {
		finish.Status = snapshot.StatusPublished
	}
	return e.id, e.updateTo(doc, finish)
}

// parseEdited refuses a text that does not parse, and the faults in the fields that it changes.
func (e *editing) parseEdited(was *codec.Document, edit func(string) (string, error)) (*codec.Document, error) {
	source, err := edit(was.Source())
	if err != nil || source == was.Source() && e.old != nil {
		return was, err
	}
	doc, err := codec.Parse(e.path, source)
	if err != nil {
		return nil, fault.New(fault.Validation, "Nothing was written, because the file would not parse: %s.", snapshot.ProblemIn(e.path, err))
	}
	changed := changedFields(e.collection, was, doc)
	issues := slices.DeleteFunc(e.collection.ValidateStored(Stored(e.collection, doc), e.tx.BlockType), func(issue schema.Issue) bool {
		key, _, _ := strings.Cut(strings.ReplaceAll(issue.Path, "[", "."), ".")
		return e.old != nil && !slices.Contains(changed, key)
	})
	return doc, Invalid(issues)
}

// CreateSource is [Create] for a file at a path that a collection has a place for. It returns the entry's id.
func CreateSource(tx *core.Tx, in SourceEdit) (id string, err error) {
	c, place := tx.Router.Route(in.Path)
	n := beginNew(tx, c)
	n.place = place
	n.location, err = n.placer().locateSent(place.Slug)
	if err != nil {
		return "", err
	}
	if n.path != in.Path {
		return "", fault.New(fault.Validation, "%s names its files otherwise: this one would be %s. Use content_create.", c.Slug, n.path)
	}
	n.draft, err = n.parseEdited(codec.Unparsed(""), in.Edit)
	if err != nil {
		return "", err
	}
	if err := n.checkUnique(nil, n.draft); err != nil {
		return "", err
	}
	for translation := range tx.WithSlug(c.Slug, place.Slug) {
		n.record.Group = translation.Group
	}
	verb := "Create"
	isReady := tx.Caller.Has(access.Author) && !n.isDraft(n.draft) && EditsLive(&tx.View, in.Status)
	if isReady || in.Status == snapshot.StatusPublished {
		if err := tx.Caller.RequireRole(access.Author, "publish an entry"); err != nil {
			return "", err
		}
		if err := n.publish(); err != nil {
			return "", err
		}
		verb = "Create and publish"
	}
	n.describe(verb)
	return n.id, n.storeNew()
}
