package console

import (
	"html"
	"regexp"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/richtext"
)

type previewInput struct {
	Markdown string `json:"markdown" max:"2000000"`
	// Entry is the id of the page that has the text, whose images may lie beside it.
	Entry string `json:"entry,omitzero"`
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
func preview(_ *core.View, in previewInput) (previewed, error) {
	markup, err := richtext.ToHTML(in.Markdown)
	if err != nil {
		return previewed{}, fault.New(fault.Validation, "The text cannot be previewed: %v.", err)
	}
	markup = imageSource.ReplaceAllStringFunc(idAttribute.ReplaceAllString(markup, ""), func(tag string) string {
		parts := imageSource.FindStringSubmatch(tag)
		return parts[1] + html.EscapeString(fileInEntryURL(html.UnescapeString(parts[2]), in.Entry))
	})
	return previewed{markup}, nil
}
