package check

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/codec"
)

// misshapenData finds the menus, taxonomies, terms and bylines whose files do not hold what they should.
func misshapenData(s *snapshot.Snapshot, in Scope) (found []Finding) {
	if !in.Touches(s.Config.Folders.Data) {
		return nil
	}
	for _, menu := range menufile.All(s) {
		found = append(found, Problems(menu.Problem)...)
	}
	for _, t := range vocabulary.Of(s).All {
		found = append(append(found, Problems(t.Problem)...), Problems(t.Terms(s).Problems...)...)
	}
	return append(found, Problems(roster.Of(s).Problems...)...)
}

// danglingMenuItems are warnings, since tools let an entry be deleted while a menu links to it.
func danglingMenuItems(s *snapshot.Snapshot, _ Scope) (found []Finding) {
	var lines func() func(path string) int
	var visit func(menu *menufile.File, items []menufile.Item, path string)
	visit = func(menu *menufile.File, items []menufile.Item, path string) {
		for i, item := range items {
			at := path + "." + strconv.Itoa(i)
			if e, term := menus.Linked(s, menu, item); e == nil && term == nil && item.Entry+item.Term != "" {
				found = append(found, Finding{
					Warning: true, Path: menu.Revision.Path, Line: lines()(at),
					Message: fmt.Sprintf(
						"The item %q links to %q, which does not exist or is in the trash. Link it to something else, or remove it.",
						item.Label, item.Entry+item.Term),
				})
			}
			visit(menu, item.Children, at+".children")
		}
	}
	for _, menu := range menufile.All(s) {
		lines = sync.OnceValue(func() func(string) int { return linesIn(s, menu.Revision.Path) })
		visit(menu, menu.Items, "items")
	}
	return found
}

// linesIn gives the lines of dotted paths in a file, or 0 if that cannot be read.
func linesIn(s *snapshot.Snapshot, file string) func(path string) int {
	text, _ := snapshot.Text(s.State, s.State.Latest(file)) // another rule reports why not
	doc, err := codec.Parse(file, text)
	if err != nil {
		return func(string) int { return 0 }
	}
	return doc.Lines()
}

// deadNavigation finds the links of sidebars and menus that lead to no published page. One that the generator refuses is an error.
func deadNavigation(s *snapshot.Snapshot, in Scope) (found []Finding) {
	wanted := func(file string) bool { return len(in.Entries) > 0 || slices.Contains(in.Paths, file) }
	for _, link := range navigation.DeadLinks(s, wanted) {
		message := "The navigation links to %.200q, which is no page. Correct it, or remove it."
		if link.IsDraft {
			message = "The navigation links to %.200q, which is not published. Publish it, or remove the link."
		}
		found = append(found, Finding{Warning: !link.BreaksBuild, Path: link.Path, Line: link.Line, Message: fmt.Sprintf(message, link.Target)})
	}
	return found
}
