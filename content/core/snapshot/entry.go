package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// Status is where an entry stands in its life.
type Status string

// The statuses.
const (
	StatusDraft     Status = "draft"
	StatusPublished Status = "published"
	StatusScheduled Status = "scheduled"
)

// Entry is one entry as a snapshot has it. It never changes.
// It just fills 256 bytes, so what can be worked out, or what few entries have, is a method.
type Entry struct {
	ID         string
	Collection string
	// Path is the entry's file or, if it has none, where that will go.
	Path string
	// Slug is "" for an entry without one.
	Slug, Locale string
	Group        string
	Status       Status

	// File is the entry's file, if it has one. The site's own key may mark it as a draft.
	File *codec.Document
	// Working is the entry as its editors see it: the draft with all that has
	// since landed in File merged in, or the text in the trash, or else File.
	Working *codec.Document
	// Problem is set if a file of the entry cannot be read. Working is then nil.
	Problem *Problem

	// Record points to the zero value if there is none.
	Record *Record
	// Draft and Trashed are nil unless the entry has them.
	Draft, Trashed *Envelope

	CreatedAt, UpdatedAt time.Time
	// Version counts the entry's commits.
	Version int

	revisions revisions
	extra     *extra // nil if there are no clashes, and Place follows from the other fields
}

type extra struct {
	place   schema.Place
	clashes []codec.Clash
}

// Place is what Path says.
func (e *Entry) Place() schema.Place {
	if e.extra != nil {
		return e.extra.place
	}
	return schema.Place{Slug: e.Slug, Locale: e.Locale, Ext: path.Ext(e.Path)}
}

func (e *Entry) setPlace(file string, place schema.Place) {
	e.Path, e.Slug = file, place.Slug
	if place != e.Place() {
		e.extra = &extra{place, e.Clashes()}
	}
}

// Clashes are the values that both the draft and File have changed.
func (e *Entry) Clashes() []codec.Clash {
	if e.extra == nil {
		return nil
	}
	return e.extra.clashes
}

func (e *Entry) setClashes(clashes []codec.Clash) {
	if len(clashes) > 0 {
		e.extra = &extra{e.Place(), clashes}
	}
}

// HasRecord reports whether Record is from a file.
func (e *Entry) HasRecord() bool { return e.revisions.record != nil && e.Record != noRecord }

// Live returns what the site shows, or nil unless the entry is published.
func (e *Entry) Live() *codec.Document {
	if e.Status != StatusPublished {
		return nil
	}
	return e.File
}

// IsScheduled reports whether the entry, which may be nil, waits to be published at a set time.
func (e *Entry) IsScheduled() bool {
	return e != nil && e.Trashed == nil && !e.Record.ScheduledAt.IsZero()
}

// Name is how messages and commits call the entry.
func (e *Entry) Name() string {
	if e.Slug == "" {
		return e.Collection + "/" + e.ID
	}
	return e.Collection + "/" + e.Slug
}

// Rev is the token that a write must present: the commit that last changed the
// entry, and a hash of its bytes.
func (e *Entry) Rev() string { return revOf(e.ID, e.revisions.all()...) }

func revOf(id string, files ...*history.Revision) string {
	const commitBytes = 6
	var last history.Revision
	for _, r := range files {
		if r != nil && r.Seq > last.Seq {
			last = *r
		}
	}
	return hex.EncodeToString(last.Commit.Hash[:commitBytes]) + "." + digestOf(id, files...)
}

// HasRev reports whether rev was given out for these bytes. Only the hash is
// compared, so a token outlives restarts, rebases and other people's commits.
func (e *Entry) HasRev(rev string) bool {
	_, digest, _ := strings.Cut(rev, ".")
	return digest == digestOf(e.ID, e.revisions.all()...) || (e.Draft == nil && e.Live() != nil && digest == digestOf(e.ID, e.revisions.file))
}

func digestOf(id string, files ...*history.Revision) string {
	const digestBytes = 12
	input := append(make([]byte, 0, 128), id...)
	for _, r := range files {
		blob := r.Hash()
		input = append(input, blob[:]...)
	}
	sum := sha256.Sum256(input)
	return hex.EncodeToString(sum[:digestBytes])
}

// FileRevision returns the revision of File, or nil.
func (e *Entry) FileRevision() *history.Revision { return e.revisions.file }

// DraftRevision returns the revision of the pending draft, or nil.
func (e *Entry) DraftRevision() *history.Revision {
	if e.Draft == nil {
		return nil
	}
	return e.revisions.draft
}

// Paths lists the files that make up the entry, or would.
func (e *Entry) Paths() []string {
	return []string{e.Path, Records.Path(e.ID), Drafts.Path(e.ID), Trash.Path(e.ID)}
}

// NaturalID is the id of a file that has no record. Each file that has had the
// path gets another.
func NaturalID(file string, generation int) string {
	return access.DeriveID("entry", file, strconv.Itoa(generation))
}

// naturalGroup makes files with one slug translations of each other, as generators do.
func naturalGroup(collection string, place schema.Place) string {
	return access.DeriveID("group", collection, place.Date, place.Slug)
}
