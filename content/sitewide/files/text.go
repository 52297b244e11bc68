package files

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// text is a whole file.
type text struct {
	path, source string
	isDraft      bool
	site         *generator.Site
	page         generator.Page
}

func (t text) lineAt(offset int) int { return 1 + strings.Count(t.source[:offset], "\n") }

func (t text) lineCount() int { return t.lineAt(max(0, len(t.source)-1)) }

// startOf returns the offset of a line, or the text's length if it has no such line.
func (t text) startOf(line int) (offset int) {
	for whole := range strings.Lines(t.source) {
		if line == 1 {
			break
		}
		offset, line = offset+len(whole), line-1
	}
	return offset
}

// part returns the offsets of some lines or of a section; of all if neither is given.
func (t text) part(lines entries.LineRange, section string) (start, end int, err error) {
	first, last, err := lines.Bounds()
	if section != "" {
		first, last, err = t.section(section)
	}
	if err != nil {
		return 0, 0, err
	}
	return t.startOf(first), t.startOf(min(last, t.lineCount()) + 1), nil
}

type heading struct {
	level, line int
	// names are its text, its source and its anchor.
	names [3]string
}

func (t text) headings() (all []heading) {
	doc, err := codec.Parse(t.path, t.source)
	if err != nil || !codec.HasBody(t.path) {
		return nil
	}
	body := doc.Body()
	found := markup.Scan(t.site.Dialect(t.path), body).Headings()
	anchors := t.site.Anchors(t.page, found)
	line, counted := markup.BodyLine(doc), 0
	for i, h := range found {
		line, counted = line+strings.Count(body[counted:max(counted, h.Start)], "\n"), max(counted, h.Start)
		anchor := h.ID
		if anchors != nil {
			anchor = anchors[i]
		} else if anchor == "" {
			anchor = schema.Slugify(h.Text)
		}
		if h.Level > 0 {
			all = append(all, heading{h.Level, line, [...]string{h.Text, h.In(body), anchor}})
		}
	}
	return all
}

// outline lists the headings. If there are very many, it leaves out the deepest levels.
func (t text) outline() []string {
	const maxListed = 200
	all := t.headings()
	for deepest := 6; deepest > 2 && len(all) > maxListed; deepest-- {
		all = slices.DeleteFunc(all, func(h heading) bool { return h.level == deepest })
	}
	listed := []string{}
	for _, h := range all[:min(len(all), maxListed)] {
		listed = append(listed, fmt.Sprintf("%d %s %.100s", h.line, strings.Repeat("#", h.level), h.names[0]))
	}
	return listed
}

// section returns the lines from a heading up to the next one that is not below it.
func (t text) section(name string) (first, last int, err error) {
	name = strings.TrimSpace(strings.TrimLeft(name, "# "))
	all := t.headings()
	var matches []int
	var lines []string
	for i, h := range all {
		if slices.ContainsFunc(h.names[:], func(own string) bool { return strings.EqualFold(own, name) }) {
			matches = append(matches, i)
			first, last = h.line, t.endOf(all[i:])
			lines = append(lines, fmt.Sprintf("%d-%d", first, last))
		}
	}
	switch len(matches) {
	case 0:
		return 0, 0, fault.New(fault.NotFound, "%s has no heading %.100q. Its headings, with their lines: %s",
			t.path, name, strings.Join(t.outline(), "; "))
	case 1:
		return first, last, nil
	}
	return 0, 0, fault.New(fault.Conflict, "%s has %d sections called %.100q. Pass one of these as lines: %.500s.",
		t.path, len(matches), name, strings.Join(lines, ", "))
}

// endOf returns the last line of the section under the first of the headings.
func (t text) endOf(headings []heading) int {
	for _, next := range headings[1:] {
		if next.level <= headings[0].level {
			return next.line - 1
		}
	}
	return t.lineCount()
}
