package jobs

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// job is what an agent is asked to do. Its script takes all that it can from the replies, as an agent must.
type job struct {
	name   string
	script func(*agent)
	// shows and lacks are texts that the site's files must and must not have afterwards.
	shows, lacks string
	// builds, if not "", is a text that the built site must have.
	builds string
}

// all starts with the dead links, without which two of the sites do not build.
var all = []job{
	{name: "mend the dead links", script: mendLinks, lacks: `setup/(insta|upgra)[./]`},
	{name: "rename a term", script: renameTerm, shows: "Studio", lacks: "Workbench", builds: "Studio"},
	{name: "add a guide with an image", script: addGuide, shows: `guides/backups`, builds: "Keep two copies"},
	{name: "move a section", script: moveSection, shows: "start/install", lacks: `[('" ](\.\./|/docs/|/)?setup/(install|upgrade)(\.md)?[)'"]`},
	{name: "describe 50 pages", script: describe, shows: "description: Sets limit 50"},
	{name: "edit a data file", script: editData, shows: "gold", lacks: "silver"},
	{name: "edit one section of a long page", script: editSection, shows: "step 150 is twenty", builds: "step 150 is twenty"},
}

func edit(file, find, replace string) object {
	return object{"path": file, "edits": []object{{"find": find, "replace": replace}}}
}

func editing(arguments object) object { return object{"tool": "file_edit", "arguments": arguments} }

var deadTarget = regexp.MustCompile(`link to "([^"]+)"`)

func mendLinks(a *agent) {
	var calls []object
	findings := a.call("content_check", object{}).Findings
	pages := a.call("content_list", object{"path": a.page("setup"), "brief": true}).Items
	for _, finding := range findings {
		for _, target := range deadTarget.FindAllStringSubmatch(finding.Message, 1) {
			misspelled := strings.TrimSuffix(path.Base(target[1]), ".md")
			for _, page := range pages {
				if name := strings.TrimSuffix(path.Base(page.Path), ".md"); strings.HasPrefix(name, misspelled) {
					calls = append(calls, editing(edit(finding.Path, target[1]+")", strings.Replace(target[1], misspelled, name, 1)+")")))
				}
			}
		}
	}
	a.call("batch", object{"calls": calls})
}

func renameTerm(a *agent) {
	var calls []object
	for _, file := range a.call("content_replace", object{"pattern": "Workbench", "word": true, "replacement": "Studio"}).InFiles {
		calls = append(calls, editing(object{"path": file, "edits": []object{{"find": "Workbench", "replace": "Studio", "all": true}}}))
	}
	a.call("batch", object{"calls": calls})
}

func addGuide(a *agent) {
	const drawing = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"><circle cx="5" cy="5" r="4"/><circle cx="15" cy="5" r="4"/></svg>`
	page := a.page("guides/backups.md")
	gap := a.call("file_edit", object{"path": page, "text": "---\ntitle: Backups\ndescription: Staying safe\n---\n\nKeep two copies.\n"}).Navigation
	image := a.call("media_upload", object{"entry": page, "filename": "copies.svg", "svg": drawing, "alt": "Two copies"}).Markdown
	a.call("batch", object{"calls": []object{
		editing(edit(page, "copies.\n", "copies.\n\n"+image+"\n")),
		editing(edit(gap.Path, gap.Near, gap.Near+fmt.Sprintf(a.item, gap.Link))),
	}})
}

func moveSection(a *agent) {
	a.call("content_move", object{"from": a.page("setup"), "to": a.page("start")})
}

func describe(a *agent) {
	var settings []object
	query := object{"where": object{"description": object{"exists": false}}, "path": a.page("reference"), "brief": true, "fields": []string{"body"}, "markdown": true}
	for _, page := range a.call("content_list", query).Items {
		sentence, _, _ := strings.Cut(strings.TrimSpace(page.Data.Body), ".")
		settings = append(settings, object{"path": page.Path, "data": object{"description": sentence}})
	}
	a.call("content_set", object{"entries": settings})
}

func editData(a *agent) {
	for _, line := range a.call("content_grep", object{"pattern": "silver"}).Items {
		a.call("file_edit", edit(line.Path, line.Text, strings.Replace(line.Text, "silver", "gold", 1)))
	}
}

func editSection(a *agent) {
	for _, file := range a.call("file_read", object{"paths": []string{a.page("guides/manual.md")}, "section": "Step 150"}).Files {
		lines := strings.Split(strings.TrimSpace(file.Text), "\n")
		last := lines[len(lines)-1]
		a.call("file_edit", edit(file.Path, last, strings.Replace(last, "ten", "twenty", 1)))
	}
}
