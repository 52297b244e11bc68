package media

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/sorted"
)

// Item is a media file as tools return it.
type Item struct {
	ID            string    `json:"id"`
	Filename      string    `json:"filename"`
	MimeType      string    `json:"mimeType"`
	Size          int64     `json:"size"`
	Width         *int      `json:"width"`
	Height        *int      `json:"height"`
	FocalX        *float64  `json:"focalX"`
	FocalY        *float64  `json:"focalY"`
	Alt           *string   `json:"alt"`
	Caption       *string   `json:"caption"`
	StorageKey    string    `json:"storageKey"`
	ContentHash   *string   `json:"contentHash"`
	Blurhash      *string   `json:"blurhash"`
	DominantColor *string   `json:"dominantColor"`
	Status        string    `json:"status" enum:"ready,pending"`
	CreatedAt     core.Time `json:"createdAt"`
	AuthorID      *string   `json:"authorId"`
	FolderID      *string   `json:"folderId"`
	Src           string    `json:"src,omitzero" doc:"Its address in the built site: use this in Markdown."`
	URL           string    `json:"url,omitzero" doc:"Where Galley serves it."`
}

// Result is the result of a tool that is about one file.
type Result struct {
	Item         Item `json:"item"`
	Deduplicated bool `json:"deduplicated,omitzero"`
}

func (f *File) item() Item {
	item := Item{
		ID: f.ID, Filename: f.Filename(), MimeType: f.MimeType, Size: f.measure().Size, FocalX: f.record.FocalX, FocalY: f.record.FocalY,
		Alt: core.OrNull(f.Alt), Caption: core.OrNull(f.record.Caption), StorageKey: f.StorageKey, ContentHash: core.OrNull(f.contentHash),
		Blurhash: core.OrNull(f.Blurhash), DominantColor: core.OrNull(f.DominantColor), Status: "ready",
		CreatedAt: core.TimeOf(f.createdAt), AuthorID: core.OrNull(f.record.Owner), Src: f.Reference(), URL: f.URL(),
	}
	width, height := f.Dimensions()
	if width > 0 {
		item.Width = &width
	}
	if height > 0 {
		item.Height = &height
	}
	return item
}

func resultFor(v *core.View, id string) (Result, error) {
	f, err := Need(v.Snapshot, id)
	if err != nil {
		return Result{}, err
	}
	return Result{Item: f.item()}, nil
}

// Get returns a file of the library.
func Get(v *core.View, in Target) (Result, error) { return resultFor(v, in.ID) }

// Target names a file.
type Target struct {
	ID string `json:"id" doc:"Or its src."`
}

// ListInput are the arguments of List.
type ListInput struct {
	MimeType    string `json:"mimeType,omitzero" doc:"Exact, or a prefix such as image/."`
	core.Paging `json:",embed"`
}

// Page is one page of the library.
type Page struct {
	Items      []Item `json:"items"`
	NextCursor string `json:"nextCursor,omitzero"`
}

type cursor struct {
	Age string `json:"before"`
}

// List returns the library, newest first.
func List(v *core.View, in ListInput) (page Page, err error) {
	last, err := core.DecodeCursor[cursor](in.Cursor)
	if err != nil {
		return page, err
	}
	files := indexOf(v.Snapshot).files
	for listed := range files.Backward(files.Before(sorted.Item[*indexed]{Key: byAge + cmp.Or(last.Age, "\xff")})) {
		age, isByAge := strings.CutPrefix(listed.Key, byAge)
		if !isByAge {
			break
		}
		f := fileIn(v.Snapshot, listed.Value)
		if f == nil || !in.admits(f.MimeType) {
			continue
		}
		if len(page.Items) == in.Size() {
			page.NextCursor, err = core.EncodeCursor(last)
			break
		}
		page.Items, last.Age = append(page.Items, f.item()), age
	}
	return page, err
}

func (in ListInput) admits(mimeType string) bool {
	wanted := strings.ToLower(in.MimeType)
	return wanted == "" || wanted == mimeType || strings.HasSuffix(wanted, "/") && strings.HasPrefix(mimeType, wanted)
}
