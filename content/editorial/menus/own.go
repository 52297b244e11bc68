package menus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/repo/sorted"
)

// ownMenus returns those that the site keeps in its own files, each under a name that no other has.
// They may link to pages that are not published.
func ownMenus(v *core.View) (own []navigation.Menu) {
	if !v.SeesDrafts() {
		return nil
	}
	taken, files := map[string]int{}, map[string]bool{}
	for _, f := range menufile.All(v.Snapshot) {
		taken[f.Name], files[f.Revision.Path] = 1, len(f.Items) > 0
	}
	for _, menu := range navigation.Menus(v.Snapshot) {
		if files[menu.Path] {
			continue
		}
		taken[menu.Name]++
		if n := taken[menu.Name]; n > 1 {
			menu.Name += " (" + strconv.Itoa(n) + ")"
		}
		own = append(own, menu)
	}
	return own
}

func describeOwn(s *snapshot.Snapshot, own navigation.Menu) Menu {
	id := access.DeriveID("site menu", own.Path, own.Name)
	menu := Menu{
		ID: id, Name: own.Name, Label: own.Name, Locale: s.Config.Locales.Default, TranslationGroup: id,
		Path: own.Path, Line: own.Line,
	}
	if r := s.State.Latest(own.Path); r.Exists() {
		menu.CreatedAt, menu.UpdatedAt = core.TimeOf(snapshot.Born(r)), core.TimeOf(r.Commit.Time)
	}
	return menu
}

func getOwn(v *core.View, name string) (detail Detail, isOwn bool) {
	all := ownMenus(v)
	at := slices.IndexFunc(all, func(own navigation.Menu) bool { return own.Name == name })
	if at < 0 {
		return detail, false
	}
	detail.Menu = describeOwn(v.Snapshot, all[at])
	detail.add(links{v, &menufile.File{Locale: detail.Locale}}, asStored(all[at].Items), "")
	return detail, true
}

func asStored(items []navigation.Item) (stored []menufile.Item) {
	for _, item := range items {
		stored = append(stored, menufile.Item{Label: item.Label, URL: item.Link, Children: asStored(item.Children)})
	}
	return stored
}

// noticeIfUnread returns "" unless visitors will not see a menu.
func noticeIfUnread(v *core.View, f *menufile.File) string {
	if !sitefiles.IsUnread(v.Snapshot, "menus") {
		return ""
	}
	notice := "No template in the repository reads " + f.Revision.Path + ", so visitors will not see this menu."
	var files []string
	for _, own := range ownMenus(v) {
		files = append(files, own.Path)
	}
	files = sorted.Distinct(files)
	if len(files) > 0 {
		notice += " The site keeps its menus in " + strings.Join(files[:min(len(files), 3)], ", ") + ": edit that with file_edit."
	}
	return notice
}
