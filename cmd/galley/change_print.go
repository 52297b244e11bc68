package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/forge"
)

// visible spells out the characters with which an author's text could hide
// part of itself from a reviewer at a terminal.
func visible(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func printChanges(to io.Writer, all []changes.Info) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CHANGE\tSTATE\tUPDATED\tTITLE")
	for _, c := range all {
		fmt.Fprintf(table, "%s\t%s\t%.16s\t%s\n", c.ID, c.State, c.UpdatedAt, visible(oneLine(c.Title)))
	}
	return table.Flush()
}

func printChange(to io.Writer, d changes.Detail) error {
	var out strings.Builder
	c := d.Change
	line := func(label, text string) {
		text = oneLine(text)
		if text != "" {
			fmt.Fprintf(&out, "%-9s %s\n", label, text)
		}
	}
	line("Change", fmt.Sprintf("%s, %s, at %.12s", c.ID, c.State, c.Head))
	line("Title", c.Title)
	if c.URL != nil {
		line("Review", *c.URL)
	}
	if c.MergeAt != nil {
		line("Merge at", string(*c.MergeAt))
	}
	line("Approved", c.ApprovedBy)
	line("Blocked", c.Blocked)
	line("Notice", d.Notice+" "+d.ReviewError)
	for _, item := range d.Items {
		text := item.Name
		if len(item.Fields) > 0 {
			text += ": " + strings.Join(item.Fields, ", ")
		}
		if !item.Live {
			text += " (not live)"
		}
		line(string(item.Action), text)
	}
	if more := d.ItemCount - len(d.Items); more > 0 {
		line("And", strconv.Itoa(more)+" more")
	}
	for _, conflict := range d.Conflicts {
		ours, _ := json.Marshal(conflict.Change) // they came as JSON
		theirs, _ := json.Marshal(conflict.Live)
		line("Conflict", fmt.Sprintf("%s: %.200s in the change, %.200s live", conflict, ours, theirs))
	}
	for _, f := range d.Findings {
		line(map[bool]string{false: "Error", true: "Warning"}[f.Warning], f.String())
	}
	for _, code := range d.Held {
		line("Held", fmt.Sprintf("%s in %s: %s", code.Kind, code.Path, code.Excerpt))
	}
	if d.Review != nil {
		printFeedback(line, d.Review)
	}
	if d.Summary != "" {
		out.WriteString("\n" + core.Indented(strings.TrimSpace(d.Summary)) + "\n")
	}
	if d.Diff != "" {
		out.WriteString("\n" + d.Diff)
	}
	_, err := io.WriteString(to, visible(out.String()))
	return err
}

func printFeedback(line func(label, text string), f *forge.Feedback) {
	line("Approved", strings.Join(f.Approvals, ", "))
	line("Objecting", strings.Join(f.ChangesRequested, ", "))
	line("Preview", f.PreviewURL)
	for _, check := range f.Checks {
		line("Check", check.Name+": "+string(check.State))
	}
	for _, comment := range f.Comments {
		line("Comment", comment.Author+": "+comment.Body)
	}
}
