package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/compare"
	"github.com/galley-cms/galley/content/review/forge/describe"
)

func printResult(to io.Writer, done string, result changes.Result) error {
	c := result.Change
	text := fmt.Sprintf("%s %s at %.12s.\n", done, c.ID, c.Head)
	if len(result.Items) > 0 && c.IsOpen() {
		text = fmt.Sprintf("%s %s of %s, which is still open at %.12s:\n", done, describe.Count(len(result.Items), "item"), c.ID, c.Head)
		for _, item := range result.Items {
			text += "  " + oneLine(item) + "\n"
		}
	}
	_, err := io.WriteString(to, inert.Visible(text))
	return err
}

func printOverview(line func(label, text string), d changes.Detail) {
	if len(d.Groups) == 0 {
		return
	}
	for _, other := range d.Others {
		line("Other", other)
	}
	for _, g := range d.Groups {
		what := fmt.Sprintf("%s %q → %q", g.Field, g.Before, g.After)
		if g.Kind == describe.Anchors {
			what = describe.AnchorsLabel
		}
		line("Group", what+", "+g.Extent())
	}
}

// conflictsText gives each side's passages, with the words that the other lacks between [[ and ]].
func conflictsText(conflicts []core.Conflict) string {
	var out strings.Builder
	for _, c := range conflicts {
		fmt.Fprintf(&out, "Conflict %s in %s\n", c.ID, oneLine(c.String()))
		for _, p := range compare.Passages(c) {
			spans := worddiff.Compare(p.Live, p.Change)
			fmt.Fprintf(&out, "  live:\n%s\n  change:\n%s\n", markedSide(spans, worddiff.Removed), markedSide(spans, worddiff.Added))
		}
	}
	return out.String()
}

func markedSide(spans []worddiff.Span, own worddiff.Kind) string {
	var text string
	for _, span := range spans {
		switch span.Kind {
		case own:
			words := strings.TrimRight(span.Text, "\n")
			text += "[[" + words + "]]" + span.Text[len(words):]
		case worddiff.Same:
			text += span.Text
		case worddiff.Skipped:
			text += "…\n"
		case worddiff.Added, worddiff.Removed:
		}
	}
	text = cmp.Or(text, "(removed)")
	return core.Indented(strings.TrimRight(text, "\n"))
}

// threadText indents what people wrote, so that it cannot pose as another comment or as the diff.
func threadText(t changes.Thread) string {
	text := "Thread " + t.ID
	if t.Path != "" {
		text += " on " + oneLine(t.Path)
	}
	if t.Resolved {
		text += " (resolved)"
	}
	text += "\n"
	if t.Quote != "" {
		text += "  > " + oneLine(t.Quote) + "\n"
	}
	if t.NowReads != "" {
		text += "  now: " + oneLine(t.NowReads) + "\n"
	} else if t.Outdated {
		text += "  That passage is gone.\n"
	}
	for _, c := range t.Comments {
		who := c.Author
		if c.App != "" {
			who += " through " + c.App
		}
		text += "  " + oneLine(fmt.Sprintf("%s (%s) %s", who, c.Role, c.Act)) + ":\n"
		if c.Body != "" {
			text += core.Indented(c.Body) + "\n"
		}
	}
	return text
}
