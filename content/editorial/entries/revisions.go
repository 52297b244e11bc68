package entries

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

const defaultRevisions = 20

func revisionID(commit *history.Commit, entryID string) string {
	return commit.Hash.String() + "-" + entryID
}

// Author is who made a revision.
type Author struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Revision is an entry as one commit left it.
type Revision struct {
	ID         string            `json:"id"`
	Collection string            `json:"collection"`
	EntryID    string            `json:"entryId"`
	Data       value.Object      `json:"data"`
	AuthorID   string            `json:"authorId"`
	Author     Author            `json:"author"`
	CreatedAt  core.Time         `json:"createdAt"`
	Commit     string            `json:"commit"`
	Problem    *snapshot.Problem `json:"problem,omitzero" doc:"Why data is empty, if the file did not parse then."`
}

// RevisionsInput names the entry whose revisions to list.
type RevisionsInput struct {
	Target `json:",embed"`
	Limit  int      `json:"limit,omitzero" min:"1" max:"50" doc:"20 if left out."`
	Cursor string   `json:"cursor,omitzero" min:"1" max:"2048" doc:"nextCursor of the page before."`
	Fields []string `json:"fields,omitzero" doc:"Return only these fields."`
	Format `json:",embed"`
}

// RevisionPage is one page of revisions, newest first.
type RevisionPage struct {
	Items      []Revision `json:"items"`
	NextCursor string     `json:"nextCursor,omitzero"`
	Total      int        `json:"total"`
}

// ListRevisions returns an entry's commits, whoever made them and across renames.
func ListRevisions(v *core.View, in RevisionsInput) (RevisionPage, error) {
	e, err := find(v, in.Target, func(_ *core.View, e *snapshot.Entry) bool { return e != nil })
	if e == nil { // an entry that does not parse now still has a past
		return RevisionPage{}, err
	}
	all := v.Revisions(e)
	page := RevisionPage{Total: len(all)}
	if in.Cursor != "" {
		at := indexOfRevision(all, in.Cursor, e)
		if at < 0 {
			return RevisionPage{}, core.ErrBadCursor
		}
		all = all[at:]
	}
	p := present(v, e.Collection, in.Format, in.Fields)
	var size core.PageSize
	for i, r := range all {
		if i == cmp.Or(in.Limit, defaultRevisions) || size.IsFull() {
			page.NextCursor = revisionID(r.Commit, e.ID)
			break
		}
		item, err := p.revision(e, r)
		if err != nil {
			return RevisionPage{}, err
		}
		page.Items = append(page.Items, item)
		size.Add(item.Data)
	}
	return page, nil
}

func (p presenter) revision(e *snapshot.Entry, r snapshot.Revision) (Revision, error) {
	author := Author{core.AuthorID(r.Commit.Author), r.Commit.Author.Name}
	item := Revision{
		ID: revisionID(r.Commit, e.ID), Collection: e.Collection, EntryID: e.ID, AuthorID: author.ID, Author: author,
		CreatedAt: core.TimeOf(r.Commit.Time), Commit: r.Commit.Hash.String(),
	}
	path, text, err := p.TextOf(r)
	if err != nil {
		return item, err
	}
	doc, err := codec.Parse(path, text)
	item.Problem = snapshot.ProblemIn(path, err)
	if err == nil {
		item.Data = p.data(e, doc)
	}
	return item, nil
}

// indexOfRevision takes a revision's id, or its commit alone.
func indexOfRevision(all []snapshot.Revision, id string, e *snapshot.Entry) int {
	commit := strings.TrimSuffix(id, "-"+e.ID)
	return slices.IndexFunc(all, func(r snapshot.Revision) bool { return r.Commit.Hash.String() == commit })
}

func revisionNotFound(id string) error {
	return fault.New(fault.NotFound, "No revision %q. revision_list gives an entry's revisions.", id)
}

// pastText is an entry's text at one of its revisions, and the path that it had.
type pastText struct {
	snapshot.Revision
	path string
	doc  *codec.Document
}

func textAt(v *core.View, e *snapshot.Entry, id string) (pastText, error) {
	all := v.Revisions(e)
	at := indexOfRevision(all, id, e)
	if at < 0 {
		return pastText{}, revisionNotFound(id)
	}
	path, text, err := v.TextOf(all[at])
	if err != nil {
		return pastText{}, err
	}
	doc, err := codec.Parse(e.Path, text)
	return pastText{all[at], path, doc}, core.Explain(path, err)
}

// entryOfRevision returns the entry, outside the trash, that a revision's id names.
func entryOfRevision(v *core.View, id string) (*snapshot.Entry, error) {
	_, entryID, _ := strings.Cut(id, "-")
	if e := v.Entry(entryID); v.Shows(e) {
		return e, nil
	}
	return nil, revisionNotFound(id)
}

// RevisionInput names a revision.
type RevisionInput struct {
	RevisionID string `json:"revisionId"`
	Format     `json:",embed"`
}

// RevisionResult is one revision.
type RevisionResult struct {
	Item Revision `json:"item"`
}

// GetRevision reads one revision.
func GetRevision(v *core.View, in RevisionInput) (RevisionResult, error) {
	e, err := entryOfRevision(v, in.RevisionID)
	if err != nil {
		return RevisionResult{}, err
	}
	past, err := textAt(v, e, in.RevisionID)
	if err != nil {
		return RevisionResult{}, err
	}
	item, err := present(v, e.Collection, in.Format, nil).revision(e, past.Revision)
	return RevisionResult{item}, err
}

// RestoreRevisionInput names the revision to go back to.
type RestoreRevisionInput struct {
	RevisionInput `json:",embed"`
	LockOverride  `json:",embed"`
}

// RestoreRevision makes an old text the entry's draft, comments and all.
func RestoreRevision(tx *core.Tx, in RestoreRevisionInput) (core.Reply[Result], error) {
	old, err := entryOfRevision(&tx.View, in.RevisionID)
	if err != nil {
		return nil, err
	}
	e, err := open(tx, Target{Collection: old.Collection, ID: old.ID}, Guard{LockOverride: in.LockOverride}, access.Author, "restore a revision of")
	if err != nil {
		return nil, err
	}
	past, err := textAt(&tx.View, old, in.RevisionID)
	if err != nil {
		return nil, err
	}
	doc, err := addresser{e}.keepingRedirects(past.doc)
	if err != nil {
		return nil, err
	}
	if e.file != nil { // going back does not change whether the entry is live
		doc, err = e.marked(doc, e.isDraft(e.working()))
		if err != nil {
			return nil, err
		}
	}
	if !doc.SameSource(e.working()) {
		tx.NoteRestored(e.id, past.path)
		if err := e.setText(doc); err != nil {
			return nil, err
		}
	}
	if err := e.restoreMove(past.Source); err != nil {
		return nil, err
	}
	e.clashes = nil
	tx.Describe("Restore " + e.name() + " as of " + past.Commit.Hash.String()[:7])
	return resultFor(e.id, in.Format), e.store()
}

// restoreMove stages the new slug that a past draft had, if it had one.
func (e *editing) restoreMove(source *history.Revision) error {
	if snapshot.Drafts.ID(source.Path) == "" {
		return nil
	}
	text, err := snapshot.Text(e.tx.State, source)
	if err != nil {
		return err
	}
	draft, err := snapshot.ParseEnvelope(text)
	if move := moveIn(e.tx.Snapshot, e.old, draft); move != nil {
		return e.rename(move.place.Slug, move.place.Date)
	}
	return err
}

// DiffInput names two revisions of one entry.
type DiffInput struct {
	From string `json:"from" doc:"A revision's id."`
	To   string `json:"to,omitzero" doc:"The entry as it is now if left out."`
}

// Difference is how two revisions differ.
type Difference struct {
	Diff   string   `json:"diff" doc:"Unified diff of the entry's text."`
	Fields []string `json:"fields" doc:"The keys whose values differ."`
}

// DiffRevisions compares an entry's text at two of its revisions.
func DiffRevisions(v *core.View, in DiffInput) (Difference, error) {
	e, err := entryOfRevision(v, in.From)
	if err != nil {
		return Difference{}, err
	}
	from, err := textAt(v, e, in.From)
	if err != nil {
		return Difference{}, err
	}
	to := pastText{path: e.Path, doc: e.Working}
	if in.To != "" {
		to, err = textAt(v, e, in.To)
	} else {
		err = e.Problem.Fault()
	}
	if err != nil {
		return Difference{}, err
	}
	return Difference{codec.Diff(from.path, to.path, from.doc.Source(), to.doc.Source()), changedFields(v.Collection(e.Collection), from.doc, to.doc)}, nil
}
