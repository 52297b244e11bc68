// Package illustrate gets a file into a page: it takes it from the agent or,
// through a one-time link, from the agent's user, puts it where the site keeps
// such files, and says how to refer to it.
package illustrate

import (
	"cmp"
	"context"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
)

// Input is a file as text, or a request for a link through which to send it.
type Input struct {
	media.UploadInput    `json:",embed"`
	Entry                string `json:"entry,omitzero"`
	Link                 string `json:"link,omitzero" doc:"\"new\" gives a URL at which your user uploads. Pass that back for the result."`
	entries.LockOverride `json:",embed"`
}

// Result is a file that has arrived, or a link that waits for one.
type Result struct {
	Item         *media.Item `json:"item,omitzero" doc:"Left out for a file beside its page, which is not in the library."`
	Deduplicated bool        `json:"deduplicated,omitzero"`
	Path         string      `json:"path,omitzero"`
	Markdown     string      `json:"markdown,omitzero" doc:"Paste this into the page."`
	Link         string      `json:"link,omitzero" doc:"Set until the file has arrived."`
	ExpiresAt    core.Time   `json:"expiresAt,omitzero"`
}

// Ready is an upload whose slow work is done.
type Ready struct {
	in     Input
	upload *media.Upload // nil for a link
	habit  habit
}

// Prepare checks and stores the file, ahead of the commit queue.
func (l *Links) Prepare(ctx context.Context, v *core.View, in Input) (ready Ready, err error) {
	ready.in = in
	hasFile := in.Base64 != "" || in.SVG != ""
	switch {
	case in.Link != "" && hasFile, in.Base64 != "" && in.SVG != "":
		return ready, fault.New(fault.Validation, "Send only one of base64, svg and link.")
	case in.Link != "":
		return ready, nil
	case !hasFile || in.Filename == "":
		return ready, fault.New(fault.Validation, `Send filename and base64, or pass link: "new" to let your user upload the file.`)
	}
	in.ContentType = cmp.Or(in.ContentType, typeByName)
	ready.upload, err = media.Decode(ctx, v, in.UploadInput)
	if err == nil {
		ready.habit = habitOf(v, find(v, in.Entry))
	}
	return ready, err
}

// typeByName leaves the type to the file's extension. The bytes must still bear it out.
const typeByName = "application/octet-stream"

// Commit adds the file, or answers about a link.
func (l *Links) Commit(tx *core.Tx, r Ready) (core.Reply[Result], error) {
	switch {
	case r.upload != nil:
		return place(tx, r)
	case r.in.Link != newLink:
		return func(v *core.View) (Result, error) { return l.outcome(v.Caller, r.in.Link) }, nil
	}
	if _, err := pageFor(tx, r.in); err != nil {
		return nil, err
	}
	return func(v *core.View) (Result, error) { return l.issue(v, r.in) }, nil
}
