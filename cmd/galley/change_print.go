package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/forge"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func printChanges(to io.Writer, all []changes.Info) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CHANGE\tSTATE\tWAITS FOR\tUPDATED\tTITLE")
	for _, c := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.16s\t%s\n", c.ID, c.State, cmp.Or(c.WaitsFor, "-"), c.UpdatedAt, inert.Visible(oneLine(c.Title)))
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
	line("App", c.App)
	line("Waits for", strings.TrimSuffix(string(c.WaitsFor)+": "+c.Why, ": "))
	line("Ended by", c.EndedBy)
	line("Reason", d.CloseReason)
	line("Undone in", string(c.RevertedIn))
	if c.URL != nil {
		line("Review", *c.URL)
	}
	if c.MergeAt != nil {
		line("Merge at", string(*c.MergeAt))
	}
	line("Approved", c.ApprovedBy)
	line("Blocked", c.Blocked)
	line("Notice", d.Notice+" "+d.ReviewError)
	if d.Build.State != builds.Unset {
		line("Build", string(d.Build.State)+" "+d.Build.PreviewURL)
	}
	for _, f := range d.Build.Findings {
		line("Build", f.String())
	}
	printOverview(line, d)
	for _, item := range d.Items {
		text := item.Name
		if len(item.Fields) > 0 {
			text += ": " + strings.Join(item.Fields, ", ")
		}
		if item.Note != "" {
			text += " (" + item.Note + ")"
		}
		if !item.Live {
			text += " (not live)"
		}
		line(string(item.Action), text)
		for _, edit := range item.Navigation {
			line("", edit)
		}
	}
	if more := d.ItemCount - len(d.Items); more > 0 {
		line("And", strconv.Itoa(more)+" more")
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
	if len(d.Conflicts) > 0 {
		out.WriteString("\n" + conflictsText(d.Conflicts))
	}
	for _, thread := range d.Threads {
		out.WriteString("\n" + threadText(thread))
	}
	if d.Diff != nil && *d.Diff != "" {
		out.WriteString("\n" + *d.Diff)
	}
	_, err := io.WriteString(to, inert.Visible(out.String()))
	return err
}

func printFeedback(line func(label, text string), f *forge.Feedback) {
	line("Approved", strings.Join(f.Approvals, ", "))
	line("Objecting", strings.Join(f.ChangesRequested, ", "))
	line("Preview", f.PreviewURL)
	for _, check := range f.Checks {
		line("Check", check.Name+": "+string(check.State))
	}
}
