package core

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// FileMerge merges the files that a change and the live branch have both
// changed: by field, by list item and by line. In a conflict the change's value
// stands, and the conflict is listed.
type FileMerge struct {
	// KeepsLive, if set, picks the conflicts in which the live branch's value stands instead.
	KeepsLive func(Conflict) bool
	Conflicts []Conflict
}

// IntoLive is the [history.Resolver] for merging a change into the live branch.
func (m *FileMerge) IntoLive(o history.Overlap) (history.Version, error) {
	return m.file(o.Path, o.Base, o.Theirs, o.Ours)
}

// IntoChange is the [history.Resolver] for merging the live branch into a change.
func (m *FileMerge) IntoChange(o history.Overlap) (history.Version, error) {
	return m.file(o.Path, o.Base, o.Ours, o.Theirs)
}

func version(data []byte) history.Version { return history.Version{Data: data, Exists: true} }

// note lists a conflict, and reports whether the live branch's value stands.
func (m *FileMerge) note(path, field string, change, live any) bool {
	c := newConflict(path, field, change, live)
	m.Conflicts = append(m.Conflicts, c)
	return m.KeepsLive != nil && m.KeepsLive(c)
}

func isText(data []byte) bool { return utf8.Valid(data) && !bytes.ContainsRune(data, 0) }

func (m *FileMerge) file(path string, base, change, live history.Version) (history.Version, error) {
	switch {
	case change.Exists == live.Exists && bytes.Equal(change.Data, live.Data):
		return change, nil
	case snapshot.Drafts.ID(path) != "":
		return m.draft(path, base, change, live)
	case !change.Exists || !live.Exists || !isText(change.Data) || !isText(live.Data):
		return m.whole(path, change, live), nil
	case !base.Exists && codec.HasBody(path): // two new pages that want one address are not one page
		return m.whole(path, change, live), nil
	}
	text, err := m.text(path, path, string(base.Data), string(change.Data), string(live.Data))
	return version([]byte(text)), err
}

// whole settles a file that cannot be merged.
func (m *FileMerge) whole(path string, change, live history.Version) history.Version {
	shown := func(v history.Version) any {
		switch {
		case !v.Exists:
			return nil
		case isText(v.Data):
			return string(v.Data)
		}
		return fmt.Sprintf("(%d bytes, blob %s)", len(v.Data), odb.BlobHash(v.Data))
	}
	if m.note(path, "", shown(change), shown(live)) {
		return live
	}
	return change
}

// text merges the texts of the file at path, whose syntax is that of kind.
func (m *FileMerge) text(path, kind, base, change, live string) (string, error) {
	var docs [3]*codec.Document
	var err error
	for i, text := range [...]string{base, change, live} {
		if err == nil {
			docs[i], err = codec.Parse(kind, text)
		}
	}
	if err == nil {
		if merged, clashes, err := codec.Merge(docs[0], docs[1], docs[2]); err == nil {
			return m.settle(path, merged, clashes, docs)
		}
	}
	merged, clean := codec.MergeLines(base, change, live)
	if clean {
		return merged, nil
	}
	if m.note(path, "", change, live) {
		merged, _ = codec.MergeLines(base, live, change)
	}
	m.notePassages(base)
	return merged, nil
}

// settle lists the clashes of a merge, and gives those that KeepsLive picks the
// live branch's value. docs are the base, the change and the live text.
func (m *FileMerge) settle(path string, merged *codec.Document, clashes []codec.Clash, docs [3]*codec.Document) (string, error) {
	keepsLive := map[string]bool{} // by top-level key; "" is the body
	var keys []string
	for _, clash := range clashes {
		key := clash.Field
		if !docs[1].Fields.Has(key) && !docs[2].Fields.Has(key) {
			key, _, _ = strings.Cut(key, ".")
		}
		keep := m.note(path, cmp.Or(clash.Field, BodyText), clash.Ours, clash.Theirs)
		if key == clash.Field {
			m.notePassages(baseValue(docs[0], key))
		}
		if other, seen := keepsLive[key]; seen && other != keep {
			return "", fault.New(fault.Validation, "Keep one side for all the conflicts within %s of %s. You can edit the result afterwards.", key, path)
		}
		keepsLive[key] = keep
		if keep {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return merged.Source(), nil
	}
	// The same merge with the sides swapped differs only where they clash.
	swapped, _, err := codec.Merge(docs[0], docs[2], docs[1])
	if err != nil {
		return "", Explain(path, err)
	}
	var edit codec.Edit
	for _, key := range keys {
		if v, there := swapped.Fields.Get(key); key == "" {
			edit.Body = new(swapped.Body())
		} else if there {
			edit.Set = edit.Set.With(key, v)
		} else {
			edit.Remove = append(edit.Remove, key)
		}
	}
	merged, err = merged.Apply(edit)
	if err != nil {
		return "", Explain(path, err)
	}
	return merged.Source(), nil
}
