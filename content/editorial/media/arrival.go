package media

import (
	"cmp"
	"io"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media/picture"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/schema"
)

// Owner returns who uploaded the file, or "", and the path of the record that says so.
func (f *File) Owner() (id, recordFile string) { return f.record.Owner, recordPath(f.ID) }

// Arrival is a file from another CMS, which keeps its id and what that CMS knew of it.
type Arrival struct {
	ID                      string
	Description             Description
	Owner                   string
	CreatedAt               time.Time
	Size                    int64
	Width, Height           int
	FocalX, FocalY          *float64
	Blurhash, DominantColor string
	// Stored is zero in a rehearsal, in which the file holds only its id.
	Stored Stored
}

// Stored is an arriving file among Git's objects.
type Stored struct {
	Blob odb.Hash `json:"blob"`
	// Committed is the blob that the tree will name.
	Committed   string `json:"committed"`
	ContentHash string `json:"contentHash"`
}

var plainExtension = regexp.MustCompile(`^\.[a-z0-9]{1,10}$`)

// Name returns what the library calls the file unless that is taken, and
// whether it is of a type that could be uploaded whatever it holds.
func (a *Arrival) Name() (name string, uploadable bool) {
	d := a.Description
	if f, err := declaredFormat(d.Filename, d.ContentType); err == nil {
		return nameFor(d.Filename, f), f.mimeType != svgType
	}
	extension := plainExtension.FindString(strings.ToLower(path.Ext(d.Filename)))
	stem := strings.ReplaceAll(d.Filename[:len(d.Filename)-len(extension)], ".", " ")
	return schema.Slugify(cmp.Or(stem, "untitled")) + extension, false
}

// Store puts the file's bytes among Git's objects.
func (a *Arrival) Store(v *core.View, file io.ReadSeeker) (Stored, error) {
	name, _ := a.Name()
	return store(v, name, file, a.Size)
}

// Admit adds files to the library, each under a name of its own.
func Admit(tx *core.Tx, arrivals []*Arrival) error {
	taken := map[string]bool{}
	for _, a := range arrivals {
		name, _ := a.Name()
		key := freeKey(name, taken, tx.Snapshot)
		taken[key] = true
		file := history.Edit{Path: indexOf(tx.Snapshot).pathOf(key), Stored: a.Stored.Blob}
		if file.Stored.IsZero() {
			file.Data = []byte(a.ID)
		}
		r := record{
			Path: file.Path, Owner: a.Owner, CreatedAt: a.CreatedAt, Alt: a.Description.Alt, Caption: a.Description.Caption, FocalX: a.FocalX, FocalY: a.FocalY,
			Measured: measurements{
				Blob: a.Stored.Committed, Size: a.Size, ContentHash: a.Stored.ContentHash, Width: a.Width, Height: a.Height,
				Placeholder: picture.Placeholder{Blurhash: a.Blurhash, DominantColor: a.DominantColor},
			},
		}
		if err := cmp.Or(tx.Edit(file), core.PutYAML(tx, recordPath(a.ID), &r)); err != nil {
			return err
		}
	}
	return nil
}
