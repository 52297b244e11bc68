// Package roster reads a site's bylines. Package bylines changes them.
package roster

import (
	"cmp"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/schema/value"
)

// Fields are what a byline's file holds.
type Fields struct {
	DisplayName string `json:"displayName,omitzero"`
	Bio         string `json:"bio,omitzero"`
	// Avatar is the address of a media file in the built site.
	Avatar       string       `json:"avatar,omitzero"`
	WebsiteURL   string       `json:"websiteUrl,omitzero"`
	UserID       string       `json:"userId,omitzero"`
	IsGuest      bool         `json:"isGuest,omitzero"`
	CustomFields value.Object `json:"customFields,omitempty"`
}

// Byline is a credit's name and profile in one locale.
type Byline = localized.Item[Fields]

// Roster is all bylines of a snapshot.
type Roster struct {
	*localized.Set[Fields]
	byUser map[userIn]*Byline
}

type userIn struct{ user, locale string }

// rosterName names the Roster among derived values.
type rosterName struct{}

// Of returns the bylines of a snapshot.
func Of(s *snapshot.Snapshot) *Roster {
	set := localized.Read[Fields](s, s.Config.Folders.Data+"/bylines")
	return snapshot.Derive(s, rosterName{}, func(_ *snapshot.Snapshot, was *Roster) *Roster {
		if was != nil && was.Set == set {
			return was
		}
		r := &Roster{set, map[userIn]*Byline{}}
		for _, b := range set.All {
			if key := (userIn{b.Fields.UserID, b.Locale}); key.user != "" {
				r.byUser[key] = cmp.Or(r.byUser[key], b)
			}
		}
		return r
	})
}

// OfUser returns a user's byline in a locale, or nil.
func (r *Roster) OfUser(user, locale string) *Byline { return r.byUser[userIn{user, locale}] }

// Info is a byline as tools return it.
type Info struct {
	ID                  string       `json:"id"`
	Slug                string       `json:"slug"`
	DisplayName         string       `json:"displayName"`
	Bio                 *string      `json:"bio"`
	AvatarMediaID       *string      `json:"avatarMediaId"`
	AvatarStorageKey    *string      `json:"avatarStorageKey"`
	AvatarAlt           *string      `json:"avatarAlt"`
	AvatarBlurhash      *string      `json:"avatarBlurhash"`
	AvatarDominantColor *string      `json:"avatarDominantColor"`
	WebsiteURL          *string      `json:"websiteUrl"`
	UserID              *string      `json:"userId"`
	IsGuest             bool         `json:"isGuest"`
	CreatedAt           core.Time    `json:"createdAt"`
	UpdatedAt           core.Time    `json:"updatedAt"`
	Locale              string       `json:"locale"`
	TranslationGroup    string       `json:"translationGroup"`
	CustomFields        value.Object `json:"customFields"`
}

// InfoOf returns a byline with its avatar filled out.
func InfoOf(s *snapshot.Snapshot, b *Byline) Info {
	f := b.Fields
	info := Info{
		ID: b.ID, Slug: b.Slug, DisplayName: cmp.Or(f.DisplayName, b.Slug), Bio: core.OrNull(f.Bio), WebsiteURL: core.OrNull(f.WebsiteURL),
		UserID: core.OrNull(f.UserID), IsGuest: f.IsGuest, CreatedAt: core.TimeOf(b.CreatedAt), UpdatedAt: core.TimeOf(b.UpdatedAt),
		Locale: b.Locale, TranslationGroup: b.Group, CustomFields: f.CustomFields,
	}
	if f.Avatar == "" {
		return info
	}
	if avatar := media.Find(s, f.Avatar); avatar != nil {
		info.AvatarMediaID, info.AvatarStorageKey, info.AvatarAlt = core.OrNull(avatar.ID), core.OrNull(avatar.StorageKey), core.OrNull(avatar.Alt)
		info.AvatarBlurhash, info.AvatarDominantColor = core.OrNull(avatar.Blurhash), core.OrNull(avatar.DominantColor)
	}
	return info
}
