package compare

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/review/forge/describe"
)

// Diff returns a unified diff of the items whose files mayRead admits. A draft,
// or a text in the trash, shows as an edit of its entry's file, below a line that says so.
func (c *Comparison) Diff(mayRead func(file string) bool) (string, error) {
	var diff strings.Builder
	var plain []Item
	for i := range c.Items {
		switch item := &c.Items[i]; {
		case !item.IsReadable(mayRead):
		case item.Entry == "":
			plain = append(plain, *item)
		default:
			diff.WriteString(entryDiff(item))
			plain = append(plain, Item{Files: []string{snapshot.Records.Path(item.Entry)}})
		}
	}
	if c.NamesOwners && mayRead(core.PeoplePath) {
		plain = append(plain, Item{Files: []string{core.PeoplePath}})
	}
	for _, item := range plain {
		files := item.Files
		if item.FromPath != "" && len(item.Fields) == 0 {
			diff.WriteString(codec.Diff(item.FromPath, item.Path, "", ""))
			files = files[2:]
		}
		for _, file := range files {
			text, err := c.fileDiff(file)
			if err != nil {
				return "", err
			}
			diff.WriteString(text)
		}
	}
	return diff.String(), nil
}

// IsReadable reports whether mayRead admits all the files of the item.
func (i *Item) IsReadable(mayRead func(file string) bool) bool {
	for _, file := range i.Files {
		if !mayRead(file) {
			return false
		}
	}
	return mayRead(i.Path)
}

func (c *Comparison) fileDiff(file string) (string, error) {
	if !c.differs(file) {
		return "", nil
	}
	before, after, err := c.texts(file)
	pathIn := func(s *snapshot.Snapshot) string {
		if s.State.Latest(file).Exists() {
			return file
		}
		return ""
	}
	diff := codec.Diff(pathIn(c.Before), pathIn(c.After), before, after)
	if note := c.modeNote(file); note != "" {
		diff = "# " + strings.Join(strings.Fields(file), " ") + " becomes " + note + "\n" + diff
	}
	return diff, err
}

// version is a text at a path. The zero version is no file.
type version struct{ path, text string }

func diffOf(from, to version) string { return codec.Diff(from.path, to.path, from.text, to.text) }

func fileVersion(e *snapshot.Entry) version {
	if e == nil || e.File == nil {
		return version{}
	}
	return version{e.Path, e.File.Source()}
}

func workingVersion(e *snapshot.Entry) version {
	switch {
	case e == nil || e.Working == nil:
		return version{}
	case e.Draft != nil && e.Draft.MoveTo != "":
		return version{e.Draft.MoveTo, e.Working.Source()}
	}
	return version{e.Path, e.Working.Source()}
}

func isPending(e *snapshot.Entry) bool { return envelopeOf(e) != nil }

func entryDiff(item *Item) string {
	was, now := item.was, item.now
	diff := diffOf(fileVersion(was), fileVersion(now))
	from := cmp.Or(fileVersion(now), workingVersion(was))
	switch {
	case item.Action == describe.Scheduled && now.Live() == nil:
		from = version{}
	case item.Action == describe.Scheduled:
	case !isPending(was) && !isPending(now):
		return diff
	case isPending(was) && !workingVersionStays(item):
		from = workingVersion(was)
	}
	pending := diffOf(from, workingVersion(now))
	for _, f := range envelopeFields(envelopeOf(was), envelopeOf(now)) {
		pending = fmt.Sprintf("# %s: %q → %q\n", f.Name, f.Before, f.After) + pending
	}
	if pending == "" && diff != "" {
		return diff
	}
	label := "# " + string(item.Action) + " " + item.Name + ": " + pendingPart(item).Label()
	if item.Note != "" {
		label += " (" + item.Note + ")"
	}
	return diff + strings.Join(strings.Fields(label), " ") + "\n" + pending
}

// workingVersionStays reports whether a draft is as it was although the file under it has changed.
func workingVersionStays(item *Item) bool {
	return workingVersion(item.was) == workingVersion(item.now) && fileVersion(item.was) != fileVersion(item.now)
}
