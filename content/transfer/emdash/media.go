package emdash

import (
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/schema/value"
)

func (m *mediaFile) arrival(size int64) *media.Arrival {
	return &media.Arrival{
		ID: m.ID, Description: media.Description{Filename: m.Filename, ContentType: m.MimeType, Alt: m.Alt, Caption: m.Caption}, CreatedAt: m.CreatedAt.time(),
		Size: size, Width: m.Width, Height: m.Height, FocalX: m.FocalX, FocalY: m.FocalY, Blurhash: m.Blurhash, DominantColor: m.DominantColor,
	}
}

// fileID is an id that can name a file on every system.
var fileID = regexp.MustCompile(`^[A-Za-z0-9_-]{2,64}$`)

// namesFile reports whether a record's id can be that of a file. If not, that is a blocker.
func (c *conversion) namesFile(r *row) bool {
	if !fileID.MatchString(r.ID) {
		c.found.Blockers.Add(r.issue(parcel.RecordInvalid, "has an id that cannot name a file"))
	}
	return fileID.MatchString(r.ID)
}

func (c *conversion) putMedia(tx *core.Tx) error {
	var arrivals []*media.Arrival
	for i, m := range c.media {
		blob, err := c.im.Parcel.Find(parcel.MediaDir + m.Blob)
		if err != nil {
			c.found.Blockers.Add(m.issue(parcel.BlobMissing, "has no bytes in the package"))
		}
		if err != nil || !c.namesFile(&m.row) {
			continue
		}
		a := m.arrival(blob.Bytes)
		a.Owner = c.owner(m.Author)
		if c.stored != nil {
			a.Stored = c.stored[i]
		}
		if name, uploadable := a.Name(); !uploadable {
			c.found.Warnings.Add(m.issue(parcel.MediaUnchecked, "(%s) is of a type that Galley takes no uploads of. The built site will serve it as it is", name))
		}
		if m.FolderID != "" { // the library has no folders
			c.keep(&m.row)
		}
		arrivals = append(arrivals, a)
	}
	return media.Admit(tx, arrivals)
}

const placeholder = "emdash-media:"

// placeholders stand for a file's storage key. Literal text has a second colon.
var placeholders = regexp.MustCompile(`(?:(?:https?://[^/\s"]+)?/_emdash/api/media/file/)?` + placeholder + `(:|[A-Za-z0-9_-]+)`)

// withMedia returns a text with each placeholder as the address of its file in the built site.
func withMedia(s *snapshot.Snapshot, text string) string {
	if !strings.Contains(text, placeholder) {
		return text
	}
	return placeholders.ReplaceAllStringFunc(text, func(match string) string {
		_, id, _ := strings.Cut(match, placeholder)
		if id == ":" {
			return match[:len(match)-1]
		}
		if file := media.Find(s, id); file != nil {
			return file.Reference()
		}
		return match
	})
}

// withMediaIn is withMedia for every string of a value.
func withMediaIn(s *snapshot.Snapshot, v any) any {
	return value.MapTexts(v, func(text string) string { return withMedia(s, text) })
}
