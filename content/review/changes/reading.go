package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/repo/sorted"
)

// Proof is a change as a person reads it.
type Proof struct {
	Detail
	// Contents is nil for an ended change whose commits are gone.
	Contents *Contents
	// Refusal says why the person may not merge or edit the change, if it is open.
	Refusal error
	reading ledger.Reading
}

// IsRead reports whether the person has marked an item as it now is.
func (p *Proof) IsRead(item Shown) bool {
	_, found := slices.BinarySearch(p.reading.Read, item.Digest)
	return found
}

// IsNew reports whether an item is unread, and was not like this in the version that the person saw before.
func (p *Proof) IsNew(item Shown) bool {
	_, wasThere := slices.BinarySearch(p.reading.Previous, item.Digest)
	return len(p.reading.Previous) > 0 && !wasThere && !p.IsRead(item)
}

// Read returns a change for a person, and notes that they have looked at this version of it.
func (s *Service) Read(ctx context.Context, person *access.Caller, target Target) (*Proof, error) {
	detail, contents, err := s.detail(ctx, person, target, true)
	p := s.proofOf(person, detail, contents)
	if err != nil || contents == nil || contents.View.Branch == nil {
		return p, err
	}
	var digests []string
	for _, item := range contents.Items {
		digests = append(digests, item.Digest)
	}
	digests = sorted.Distinct(digests)
	err = s.editReading(ledger.ID(detail.Change.ID), person, func(reading *ledger.Reading) {
		if !slices.Equal(reading.Current, digests) {
			reading.Previous, reading.Current = reading.Current, digests
		}
		p.reading = *reading
	})
	if err != nil { // a full disk must not keep anyone from reading
		s.Site.Log.Warn("could not note that a change was read", "change", detail.Change.ID, "error", err)
	}
	return p, nil
}

// Reread is Read for a page that fetches more of its items. It asks no forge, and notes nothing.
func (s *Service) Reread(ctx context.Context, person *access.Caller, target Target) (*Proof, error) {
	detail, contents, err := s.detail(ctx, person, target, false)
	return s.proofOf(person, detail, contents), err
}

func (s *Service) proofOf(person *access.Caller, detail Detail, contents *Contents) *Proof {
	p := &Proof{Detail: detail, Contents: contents}
	if contents != nil && contents.View.Branch != nil {
		p.Refusal = cmp.Or(s.Site.RequireWriter(), requirePerson(person, "merge"), requireAllReadable(contents.View, "merge"))
	}
	return p
}

// MarkInput marks items as read, or as unread.
type MarkInput struct {
	Target `json:",embed"`
	// Items are digests, so a mark lapses when its item changes.
	Items []string `json:"items"`
	Read  bool     `json:"read"`
}

// Mark keeps a person's place in an open change.
func (s *Service) Mark(_ context.Context, person *access.Caller, in MarkInput) (struct{}, error) {
	id, _, err := s.findOpen(person, in.Target)
	if err != nil {
		return struct{}{}, err
	}
	marked := sorted.Distinct(in.Items)
	return struct{}{}, s.editReading(id, person, func(reading *ledger.Reading) {
		reading.Read = slices.DeleteFunc(slices.Clone(reading.Current), func(digest string) bool {
			if _, isNamed := slices.BinarySearch(marked, digest); isNamed {
				return !in.Read
			}
			_, wasRead := slices.BinarySearch(reading.Read, digest)
			return !wasRead
		})
	})
}

func (s *Service) editReading(id ledger.ID, person *access.Caller, edit func(*ledger.Reading)) error {
	return s.Site.Ledger.Update(id, func(r *ledger.Record) {
		reading := r.Readers[person.Name]
		edit(&reading)
		r.Readers = maps.Collect(maps.All(r.Readers)) // a copy that is never nil
		r.Readers[person.Name] = reading
	})
}
