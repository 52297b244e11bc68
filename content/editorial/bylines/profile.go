package bylines

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Profile is what both creating and updating a byline can set; null clears.
type Profile struct {
	Bio           value.Opt[string] `json:"bio,omitzero"`
	AvatarMediaID value.Opt[string] `json:"avatarMediaId,omitzero"`
	WebsiteURL    value.Opt[string] `json:"websiteUrl,omitzero"`
	UserID        value.Opt[string] `json:"userId,omitzero"`
	IsGuest       *bool             `json:"isGuest,omitzero"`
	CustomFields  value.Object      `json:"customFields,omitzero"`
}

// apply checks what p changes, and puts it in b, which is the caller's copy.
func (w Writer) apply(tx *core.Tx, p Profile, b *roster.Byline) (err error) {
	f := &b.Fields
	if url := p.WebsiteURL.Value; url != "" && url != f.WebsiteURL && !schema.IsLink(url) {
		return fault.New(fault.Validation, "websiteUrl must be an address such as https://example.org/.")
	}
	if user := p.UserID.Value; user != "" && user != f.UserID && user != tx.Caller.ID && tx.NameOf(user) == "" && !w.HasAccount(user) {
		return fault.New(fault.Validation, "No user has the id %.200q. whoami gives a user's id, and an entry's authorId its owner's.", user)
	}
	p.Bio.Apply(&f.Bio)
	p.WebsiteURL.Apply(&f.WebsiteURL)
	p.UserID.Apply(&f.UserID)
	if p.IsGuest != nil {
		f.IsGuest = *p.IsGuest
	}
	all := roster.Of(tx.Snapshot)
	if other := all.OfUser(f.UserID, b.Locale); other != nil && other.ID != b.ID && (p.UserID.Set || b.ID == "") {
		return fault.New(fault.Conflict, "That user has the byline %s in %s already, and can have one in each locale. Update that one.", other.Slug, b.Locale)
	}
	if p.AvatarMediaID.Set {
		f.Avatar, err = avatar(tx, p.AvatarMediaID.Value, f.Avatar)
		if err != nil {
			return err
		}
	}
	f.CustomFields, err = withCustom(all, f.CustomFields, p.CustomFields)
	return err
}

// avatar returns what the file holds for an image, given what it had.
func avatar(tx *core.Tx, sent, had string) (string, error) {
	if sent == "" {
		return "", nil
	}
	image := media.Find(tx.Snapshot, sent)
	if image == nil || !strings.HasPrefix(image.MimeType, "image/") {
		return "", fault.New(fault.Validation, "avatarMediaId: no image %.200q. media_list shows what is there.", sent)
	}
	if same := media.Find(tx.Snapshot, had); same != nil && same.ID == image.ID {
		return had, nil
	}
	return image.Reference(), nil
}

// withCustom takes the keys that some byline has, so that a slip makes no new one.
func withCustom(all *roster.Roster, fields, sent value.Object) (value.Object, error) {
	for _, m := range sent {
		known := slices.ContainsFunc(all.All, func(b *roster.Byline) bool {
			return b.Fields.CustomFields.Has(m.Key)
		})
		if !known {
			return nil, fault.New(fault.Validation, "Bylines have no custom field %.200q. A person adds one by writing it under customFields in any byline's file.", m.Key)
		}
		fields = fields.With(m.Key, m.Value)
		if m.Value == nil {
			fields = fields.Without(m.Key)
		}
	}
	return fields, nil
}
