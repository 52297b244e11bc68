package sweep

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/server/console"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

const inBrowser = "console"

var placeholder = regexp.MustCompile(`\{\w+\}`)

func (s *sweep) timeConsole() error {
	screens := slices.DeleteFunc(console.Screens(), func(screen string) bool { return !s.wants(inBrowser, screen) })
	if len(screens) == 0 {
		return nil
	}
	s.site.Say("the console")
	var sections []string
	for _, screen := range screens {
		sections = append(sections, sectionOf(screen))
	}
	visit, err := s.stage(sections...)
	if err != nil {
		return err
	}
	browser, err := s.site.SignIn()
	if err != nil {
		return err
	}
	for _, screen := range slices.Repeat(screens, s.Rounds) {
		path, err := pathOf(screen, visit)
		if err != nil {
			return err
		}
		page, err := browser.Get(path)
		if _, err := rig.Checked(page, err, "<html"); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		s.record(inBrowser, screen, page.Took)
	}
	return nil
}

// sectionOf returns the segment after /admin. The tour's chapter of that name makes what the section shows.
func sectionOf(screen string) string { return strings.Split(screen+"/", "/")[2] }

// pathOf fills a screen's placeholders with what the tour knows by the same names.
func pathOf(screen string, visit *tour.Visit) (path string, err error) {
	known := func(name string) string { return visit.Known(sectionOf(screen), name) }
	path = placeholder.ReplaceAllStringFunc(strings.Replace(screen, "{author}/{number}", known("change"), 1), func(name string) string {
		value := known(strings.Trim(name, "{}"))
		if value == "" {
			err = fmt.Errorf("the tour's chapter %q keeps nothing for %s in %s", sectionOf(screen), name, screen)
		}
		return url.PathEscape(value)
	})
	switch sectionOf(screen) {
	case "search":
		path += "?q=" + url.QueryEscape(known("word"))
	case "documents":
		path += "?id=" + url.QueryEscape(known("id"))
	}
	return path, err
}
