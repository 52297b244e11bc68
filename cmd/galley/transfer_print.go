package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

func listCounts(counts map[string]int) string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", kind, counts[kind]))
	}
	return "(" + cmp.Or(strings.Join(parts, ", "), "nothing") + ")"
}

// printPlan lets no text of a package reach the terminal as a control sequence.
func printPlan(to io.Writer, operationID string, plan *transfer.Plan) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	row := func(label, format string, args ...any) {
		fmt.Fprintf(table, "%s\t%s\n", label, inert.Line(fmt.Sprintf(format, args...), 2000))
	}
	row("Operation", "%s", operationID)
	row("Package", "%s of %s, with %d bytes of media", plan.Origin.Format, plan.Origin.CreatedAt, plan.Bytes.Media)
	row("Records", "%s", strings.Trim(listCounts(plan.Counts), "()"))
	row("Title", "the %s's; tagline: the %s's", plan.Decisions.SiteTitle, plan.Decisions.SiteTagline)
	if settings := plan.Config(); settings != nil {
		row("Locales", "%s", strings.Join(settings.Locales.All(), ", "))
		f := settings.Folders
		row("Folders", "content: %s, data: %s, media: %s, documents: %s, storage: %s, components: %s, pages: %s", f.Content, f.Data, f.Media, f.Documents, f.Storage, f.Components, f.Pages)
		for _, name := range slices.Sorted(maps.Keys(settings.Roles)) {
			grants, _ := json.Marshal(settings.Roles[name]) // it was decoded from JSON
			row("Role", "%s %s", name, grants)
		}
		for _, origin := range settings.Components.FetchOrigins {
			row("Fetches", "components may call %s", origin)
		}
	}
	for _, p := range plan.Principals.Items {
		user := "no user"
		if p.MappedUserID != nil {
			user = "the user " + *p.MappedUserID
		}
		row("Principal", "%s (%s), named by %d records, becomes %s", p.DisplayName, p.ID, p.References, user)
	}
	for _, t := range plan.Transformations {
		row("Change", "%s: %d", strings.TrimSpace(t.Code+" "+t.Kind), t.Count)
	}
	issues := func(label string, list parcel.List[parcel.Issue]) {
		for _, issue := range list.Items {
			row(label, "%s: %s", issue.Code, issue.Message)
		}
		if more := list.Total - len(list.Items); more > 0 {
			row(label, "and %d more", more)
		}
	}
	issues("Warning", plan.Warnings)
	issues("Blocker", plan.Blockers)
	return table.Flush()
}
