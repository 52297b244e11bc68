package media

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// PutBeside commits an upload to a page's folder, outside the library, and
// returns its path. With shelved it waits there for the page to be published.
// A file of the folder with the same bytes is used instead.
func PutBeside(tx *core.Tx, u *Upload, folder string, shelved bool) (file string, existed bool, err error) {
	taken := map[string]bool{}
	for _, prefix := range [...]string{folder + "/", snapshot.Shelf + folder + "/"} {
		for r := range tx.State.Files(strings.TrimPrefix(prefix, "./")) {
			there := cmp.Or(snapshot.Unshelved(r.Path), r.Path)
			if path.Dir(there) == folder && r.Blob.String() == u.record.Measured.Blob && r.Seq != history.Uncommitted && (shelved || there == r.Path) {
				return there, true, nil
			}
			taken[schema.FoldName(there)] = true
		}
	}
	extension := path.Ext(u.name)
	file = path.Join(folder, u.name)
	for n := 1; taken[schema.FoldName(file)] || tx.Main.State.Latest(file).Exists(); n++ {
		file = path.Join(folder, strings.TrimSuffix(u.name, extension)+"-"+strconv.Itoa(n)+extension)
	}
	edit := history.Edit{Path: file, Stored: u.blob}
	if shelved {
		edit.Path = snapshot.Shelved(file)
	}
	tx.Describe("Upload " + file)
	return file, false, tx.Edit(edit)
}

// IsImage reports whether the name of a file is that of an image.
func IsImage(name string) bool { return strings.HasPrefix(typeOfName(name), "image/") }
