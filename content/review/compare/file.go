package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// fileItems makes items of the files that belong to no entry. The two halves
// of a rename are one item, and so are a media file and its record.
func (c *Comparison) fileItems(files []string) (items []Item, err error) {
	renamedFrom := c.renames(files)
	isOldName := map[string]bool{}
	for _, from := range renamedFrom {
		isOldName[from] = true
	}
	var records []string
	for _, file := range files {
		switch {
		case snapshot.Inside(core.MediaRecordsDir, file):
			records = append(records, file)
		case !isOldName[file]:
			item, err := c.fileItem(file, renamedFrom[file])
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
	}
	for _, record := range records {
		items, err = c.addMediaRecord(items, record)
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.Path, b.Path) })
	return items, nil
}

// renames gives, for each new file that has the bytes of one that is gone, that one's path.
func (c *Comparison) renames(files []string) map[string]string {
	gone, from := map[odb.File][]string{}, map[string]string{}
	for _, file := range files {
		if c.After.State.Visible(file).Hash.IsZero() && !snapshot.Inside(core.MediaRecordsDir, file) {
			was := c.Before.State.Visible(file)
			gone[was] = append(gone[was], file)
		}
	}
	for _, file := range files {
		now := c.After.State.Visible(file)
		if c.Before.State.Visible(file).Hash.IsZero() && len(gone[now]) > 0 && !snapshot.Inside(core.MediaRecordsDir, file) {
			from[file], gone[now] = gone[now][0], gone[now][1:]
		}
	}
	return from
}

func (c *Comparison) fileItem(file, from string) (Item, error) {
	item := Item{Path: file, FromPath: from, Files: []string{file}}
	item.Item = describe.Item{Name: file, From: from, Action: describe.Edited, Live: c.isPublic(file)}
	switch {
	case from != "":
		item.Action, item.Files, item.Live = describe.Moved, []string{from, file}, item.Live || c.isPublic(from)
		if c.isPublic(from) || !c.isPublic(file) { // or else all of it is new to visitors
			return item, nil
		}
	case c.Before.State.Visible(file).Hash.IsZero():
		item.Action = describe.Added
	case c.After.State.Visible(file).Hash.IsZero():
		item.Action = describe.Deleted
	}
	var texts [2]string
	for i, state := range [...]*history.State{c.Before.State, c.After.State} {
		text, isWhole, err := core.Shown(state, file)
		if err != nil {
			return item, err
		}
		if isWhole {
			texts[i] = text
		} else {
			item.Note, _, _ = strings.Cut(text[1:], ",")
		}
	}
	if texts[0] != texts[1] {
		item.Fields = []describe.Field{{Before: texts[0], After: texts[1]}}
		item.Navigation = c.navigationEdits(file, texts[0], texts[1])
	}
	item.Note = joinNotes(item.Note, c.modeNote(file))
	return item, nil
}

func (c *Comparison) isPublic(file string) bool {
	f := c.After.Config.Folders
	return !slices.ContainsFunc([]string{config.Dir, f.Documents, f.Storage}, func(folder string) bool {
		return snapshot.Inside(folder, file)
	})
}

// modeNote names a file's mode if that is new, and is not that of a new ordinary file.
func (c *Comparison) modeNote(file string) string {
	was, now := c.Before.State.Visible(file), c.After.State.Visible(file)
	mode := now.Mode
	switch {
	case now.Hash.IsZero(), was.Mode == now.Mode, was.Hash.IsZero() && mode == filemode.Regular:
		return ""
	case mode == filemode.Symlink:
		return "a symbolic link"
	case mode == filemode.Executable:
		return "executable"
	}
	return fmt.Sprintf("mode %o", uint32(mode))
}

// addMediaRecord adds what changes in a record to the item of its file, which it makes if need be.
func (c *Comparison) addMediaRecord(items []Item, record string) ([]Item, error) {
	before, after, err := c.texts(record)
	if err != nil {
		return nil, err
	}
	fields, err := c.recordFields(record, func(f describe.Field) bool {
		isFirst := before == "" || after == ""
		return f.Name == "measured" || isFirst && slices.Contains([]string{"path", "owner", "createdAt"}, f.Name)
	})
	if err != nil {
		return nil, err
	}
	file := cmp.Or(core.RecordSubject(record, cmp.Or(after, before)), record)
	at := slices.IndexFunc(items, func(item Item) bool { return item.Path == file })
	if at < 0 {
		item := Item{Path: file, Item: describe.Item{Name: file, Action: describe.Edited, Live: c.isPublic(file)}}
		at, items = len(items), append(items, item)
	}
	items[at].Files, items[at].Fields = append(items[at].Files, record), append(items[at].Fields, fields...)
	return items, nil
}

// recordFields returns the values that change in one of Galley's own records.
func (c *Comparison) recordFields(file string, isMinor func(describe.Field) bool) ([]describe.Field, error) {
	if !c.differs(file) {
		return nil, nil
	}
	before, after, err := c.texts(file)
	if err != nil {
		return nil, err
	}
	was, wasErr := codec.Parse(file, before)
	now, nowErr := codec.Parse(file, after)
	if wasErr != nil || nowErr != nil {
		return c.wholeFiles([]string{file})
	}
	fields := withFrontMatter(describe.InRecord, fieldsBetween(describe.InRecord, was.Fields, now.Fields), was, now)
	for i, f := range fields {
		if f.Name != FrontMatter && isMinor(f) {
			fields[i].Part = describe.Bookkeeping
		}
	}
	return fields, nil
}

// wholeFiles shows files as they are written, for want of a better way.
func (c *Comparison) wholeFiles(files []string) (fields []describe.Field, err error) {
	for _, file := range files {
		before, after, err := c.texts(file)
		if err != nil {
			return nil, err
		}
		fields = append(fields, describe.Field{Part: describe.AsWritten, Name: file, Before: before, After: after})
	}
	return fields, nil
}

func (c *Comparison) texts(file string) (before, after string, err error) {
	before, _, err = core.Shown(c.Before.State, file)
	if err != nil {
		return "", "", err
	}
	after, _, err = core.Shown(c.After.State, file)
	return before, after, err
}
