package describe

import "strings"

// Remark is a comment that was written in Galley. Every string but Role and Act may be a user's text.
type Remark struct {
	Author, App, Role, Act, Body string
	// Path and Quote are what it is about. RepliesTo is who wrote the quote, if that is of a comment.
	Path, Quote, RepliesTo string
}

// Comment is Markdown for a remark. It says who wrote it, since the forge will name Galley's account.
func Comment(r Remark) string {
	const maxBody = 20_000
	text := code(r.Author)
	if r.App != "" {
		text += " with the app " + code(r.App)
	}
	text += " (" + r.Role + ", in Galley)"
	if r.Act != "" {
		text += " **" + r.Act + "**"
	}
	if r.Path != "" {
		text += " on " + code(r.Path)
	}
	if r.RepliesTo != "" {
		text += " in reply to " + code(r.RepliesTo)
	}
	text += "\n\n"
	if strings.TrimSpace(r.Quote) != "" {
		text += "> " + phrase(r.Quote, maxPhrase) + "\n\n"
	}
	for line := range strings.Lines(r.Body) {
		text += strings.TrimSpace(phrase(line, maxBody)) + "\n"
	}
	return text
}
