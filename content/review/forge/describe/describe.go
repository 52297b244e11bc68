package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/forge"
)

const (
	// maxTitle leaves room under forge.MaxTitle for a joiner after every character.
	maxTitle = forge.MaxTitle / 2
	// maxPhrase is the characters shown of a name or a message, and maxParagraph of a line of text.
	maxPhrase    = 200
	maxParagraph = 2000
	// noteSize is room for a heading, or for saying that something was left out.
	noteSize = 128
	// The summary, what goes live and the findings may each take one part in this many.
	sectionShare = 8
)

// Title is the change's own, or else says what it does.
func Title(c Change) string {
	var title string
	switch {
	case strings.TrimSpace(inert.Text(c.Title)) != "":
		title = c.Title
	case len(c.Items) == 0:
		title = "Changes by " + c.Author
	case len(c.Items) == 1:
		title = string(c.Items[0].Action) + " " + c.Items[0].Name
	default:
		title = fmt.Sprintf("%s %s, and %d more", c.Items[0].Action, c.Items[0].Name, len(c.Items)-1)
	}
	return unmentioned(strings.TrimSpace(inert.Line(title, maxTitle)))
}

// Body is Markdown that fits a forge of the given kind. The same change always
// gives the same text, so it can be compared to spare a call.
func Body(c Change, kind forge.Kind) string {
	size := kind.MaxBody()
	opening := byline(c) + summary(c.Summary, size/sectionShare) + overview(c, size/sectionShare) +
		goesLive(c.Items, size/sectionShare) + findings(c, size/sectionShare) + builtSite(c.Build, size/sectionShare)
	return strings.TrimSpace(opening + changes(c.Items, size-len(opening)))
}

func byline(c Change) string {
	text := "Proposed by " + code(cmp.Or(c.Author, "unknown"))
	if c.For != "" {
		text += " for " + code(c.For)
	}
	if c.App != "" {
		text += " with the app " + code(c.App)
	}
	text += " through Galley."
	if !c.Submitted {
		text += " Review has not been asked for yet, so more may follow."
	}
	if !c.MergeAt.IsZero() {
		text += " **Once approved, it will be merged on " + c.MergeAt.UTC().Format("Monday 2 January 2006 at 15:04 MST") + ".**"
	}
	return text + "\n\n"
}

// summary is a quotation, so that it cannot pose as Galley's own account below it.
func summary(text string, size int) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimSpace("> "+phrase(line, maxParagraph/2))+"\n")
	}
	shown := fitting(lines, size-noteSize)
	if len(shown) < len(lines) {
		shown = append(shown, "> …\n")
	}
	if len(shown) == 0 {
		return ""
	}
	return strings.Join(shown, "") + "\n"
}

func goesLive(items []Item, size int) string {
	var lines []string
	for _, item := range items {
		if item.Live {
			lines = append(lines, "- "+headline(item)+"\n")
		}
	}
	return "## Goes live on merge\n\n" + cmp.Or(list(lines, size), "Nothing that visitors see.\n") + "\n"
}

// findings puts errors first, so that a cut takes warnings.
func findings(c Change, size int) string {
	if !c.Checked && len(c.Findings) == 0 {
		return ""
	}
	var errors, warnings []string
	for _, f := range c.Findings {
		text := ": " + phrase(f.Message, 2*maxPhrase) + "\n"
		if f.Path != "" && f.Line > 0 {
			text = fmt.Sprintf(" in %s, line %d%s", code(f.Path), f.Line, text)
		} else if f.Path != "" {
			text = " in " + code(f.Path) + text
		}
		if f.Warning {
			warnings = append(warnings, "- Warning"+text)
		} else {
			errors = append(errors, "- **Error**"+text)
		}
	}
	result := "nothing wrong.\n"
	if len(c.Findings) > 0 {
		result = Count(len(errors), "error") + " and " + Count(len(warnings), "warning") + ".\n\n" + list(append(errors, warnings...), size)
	}
	return "## Checks\n\n`galley check` finds " + result + "\n"
}
