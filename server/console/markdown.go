package console

import (
	"context"
	"html"
	"regexp"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/format/richtext"
)

type previewInput struct {
	Markdown string `json:"markdown" max:"2000000"`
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
// media library, and it has no ids that could stand in for the page's own.
func preview(_ context.Context, _ *access.Caller, in previewInput) (previewed, error) {
	markup, err := richtext.ToHTML(in.Markdown)
	if err != nil {
		return previewed{}, fault.New(fault.Validation, "The text cannot be previewed: %v.", err)
	}
	markup = imageSource.ReplaceAllStringFunc(idAttribute.ReplaceAllString(markup, ""), func(tag string) string {
		parts := imageSource.FindStringSubmatch(tag)
		return parts[1] + html.EscapeString(fileURL(html.UnescapeString(parts[2]), ""))
	})
	return previewed{markup}, nil
}
