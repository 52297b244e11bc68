package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/galley-cms/galley/content/review/builds"
)

// builtSite says what the site's own generator made of the change. It is "" if no command is set.
func builtSite(b builds.Result, size int) string {
	verdict := map[builds.State]string{
		builds.Passed: "The build passed.", builds.Failed: "**The build failed.**", builds.Running: "The build is running.",
		builds.Held: "The change holds code, and is not built until a person allows that.",
	}[b.State]
	if verdict == "" {
		return ""
	}
	if b.PreviewURL != "" {
		verdict += " [See the preview](<" + b.PreviewURL + ">)."
	}
	if b.Notice != "" && b.State != builds.Held {
		verdict += " " + phrase(b.Notice, maxParagraph)
	}
	var lines []string
	for _, f := range b.Findings {
		if b.State != builds.Failed {
			break
		}
		line := "- **Error**"
		if place := cmp.Or(f.Path, f.URL); place != "" {
			line += " in " + code(place)
		}
		lines = append(lines, line+": "+phrase(f.Message, 2*maxPhrase)+"\n")
	}
	for _, group := range []struct {
		verb string
		urls []string
	}{{"Added", b.Pages.Added}, {"Changed", b.Pages.Changed}, {"Removed", b.Pages.Removed}} {
		for _, url := range group.urls {
			lines = append(lines, "- "+group.verb+" "+pageLink(b.PreviewURL, url, group.verb != "Removed")+"\n")
		}
	}
	if b.Pages.Unlisted > 0 {
		lines = append(lines, fmt.Sprintf("- and %s\n", Count(b.Pages.Unlisted, "more page")))
	}
	for _, shared := range b.Pages.Shared {
		lines = append(lines, "- Shared, "+phrase(shared.String(), 2*maxPhrase)+"\n")
	}
	return strings.TrimSpace("## Built site\n\n"+verdict+"\n\n"+list(lines, size-min(size, len(verdict)))) + "\n\n"
}

func pageLink(preview, url string, exists bool) string {
	// Only brackets could end the link's text before the code span does.
	if preview == "" || !exists || strings.ContainsAny(url, "[]") {
		return code(url)
	}
	return "[" + code(url) + "](<" + builds.Below(preview, url) + ">)"
}
