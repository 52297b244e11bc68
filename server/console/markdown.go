package console

import (
	"html"
	"regexp"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/richtext"
)

type previewInput struct {
	Markdown string `json:"markdown" max:"2000000"`
	// Entry is the id of the page that has the text, whose images may lie beside it.
	Entry string `json:"entry,omitzero"`
	// Unsaved describes a page that has no id yet.
	entries.Unsaved `json:",embed"`
}

type previewed struct {
	HTML string `json:"html"`
}

// The sanitiser writes every attribute in double quotes, and escapes those in text.
var (
	imageSource = regexp.MustCompile(`(<img [^>]*?\bsrc=")([^"]*)`)
	idAttribute = regexp.MustCompile(` id="[^"]*"`)
)

// preview renders Markdown to be shown inside a page: its images come from the
// repository, and it has no ids that could stand in for the page's own.
func preview(v *core.View, in previewInput) (previewed, error) {
	markup, err := richtext.ToHTML(in.Markdown)
	if err != nil {
		return previewed{}, fault.New(fault.Validation, "The text cannot be previewed: %v.", err)
	}
	address := func(name string) string { return fileInEntryURL(name, in.Entry) }
	if standIn := in.StandIn(v); in.Entry == "" && standIn != nil {
		address = func(name string) string { return fileURL(inLibraryFrom(v, standIn, name), "") }
	}
	markup = imageSource.ReplaceAllStringFunc(idAttribute.ReplaceAllString(markup, ""), func(tag string) string {
		parts := imageSource.FindStringSubmatch(tag)
		return parts[1] + html.EscapeString(address(html.UnescapeString(parts[2])))
	})
	return previewed{markup}, nil
}
