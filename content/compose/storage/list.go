package storage

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/sorted"
)

// ListInput picks a page of a directory.
type ListInput struct {
	In        `json:",embed"`
	Path      string `json:"path,omitzero"`
	PageToken string `json:"pageToken,omitzero"`
	Limit     int    `json:"limit,omitzero" min:"1"`
}

// maxListed is the size of a page, and the most that one holds.
const maxListed = 1000

// File describes an object.
type File struct {
	Name         string    `json:"name"`
	Size         int64     `json:"size"`
	LastModified core.Time `json:"lastModified"`
}

// Listing is one level of a directory. Names start at the bucket's root.
type Listing struct {
	Files       []File   `json:"files"`
	Directories []string `json:"directories"`
	Next        string   `json:"next,omitzero"`
}

// place is the first name of the next page.
type place struct {
	Directory string `json:"directory"`
	From      string `json:"from"`
}

// List returns a page of a directory; one that is not there is empty.
func List(v *core.View, in ListInput) (listing Listing, _ error) {
	b, err := in.open(v.Snapshot)
	if err = cmp.Or(err, checkDirectory(in.Path)); err != nil {
		return listing, err
	}
	at := place{in.Bucket + "/" + in.Path, in.Path}
	if in.PageToken != "" {
		at, err = core.DecodeCursor[place](in.PageToken)
		if err != nil || at.Directory != in.Bucket+"/"+in.Path {
			return listing, fault.New(fault.InvalidCursor, "pageToken is not from this directory. Pass `next` unchanged, or leave it out.")
		}
	}
	room := min(cmp.Or(in.Limit, maxListed), maxListed)
	seek := func(name string) int { return b.files.Before(sorted.Item[string]{Key: name}) }
	for next := seek(at.From); next < b.files.Len() && strings.HasPrefix(b.files.At(next).Key, in.Path); {
		name, file := b.files.At(next).Key, b.files.At(next).Value
		next++
		if name == in.Path { // the directory's own placeholder
			continue
		}
		if len(listing.Files)+len(listing.Directories) == room {
			listing.Next, err = core.EncodeCursor(place{at.Directory, name})
			return listing, err
		}
		if level, _, isBelow := strings.Cut(name[len(in.Path):], "/"); isBelow {
			listing.Directories = append(listing.Directories, in.Path+level+"/")
			next = seek(in.Path + level + string(rune('/'+1)))
			continue
		}
		r := v.State.Latest(file)
		blob, err := v.State.Open(r)
		if err != nil {
			return listing, err
		}
		listing.Files = append(listing.Files, File{name, blob.Size, core.TimeOf(r.Commit.Time)})
		if err := blob.Close(); err != nil {
			return listing, err
		}
	}
	return listing, nil
}
