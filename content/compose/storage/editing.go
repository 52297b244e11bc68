package storage

import (
	"cmp"
	"errors"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// editing is a bucket with the edits of one write so far.
type editing struct {
	*bucket
	tx *core.Tx
}

// edit opens a bucket for a change to the given names, each of which must pass check.
func (in In) edit(tx *core.Tx, check func(string) error, names ...string) (*editing, error) {
	b, err := in.open(tx.Snapshot)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := check(name); err != nil {
			return nil, err
		}
		if b.isInternal(name) {
			return nil, fault.New(fault.InternalReadOnly, "%s/%.200s. %s holds what has been published; choose another name.", b.name, name, publishing.PublicPrefix)
		}
	}
	return &editing{new(*b), tx}, nil
}

func checkSubdirectory(directory string) error {
	if directory == "" {
		return fault.New(fault.InvalidObjectName, `"". The root cannot be made, moved or deleted; name a directory, as in "photos/".`)
	}
	return checkDirectory(directory)
}

func (e *editing) errExists(name, advice string) error {
	return fault.New(fault.ObjectExists, "%s/%s. %s", e.name, name, advice)
}

func (b *bucket) need(name string) (file string, _ error) {
	file = b.files.Get(name)
	if file == "" {
		return "", fault.New(fault.ObjectNotFound, "%s/%.200s. list_directory gives the names.", b.name, name)
	}
	return file, nil
}

// put stores the content of edit under a name.
func (e *editing) put(name string, edit history.Edit, overwrite bool) error {
	edit.Path = e.files.Get(name)
	if exists := edit.Path != ""; exists && !overwrite {
		return e.errExists(name, "Pass overwrite: true to replace it.")
	} else if !exists {
		edit.Path = e.pathOf(name)
		if refused, is := errors.AsType[*odb.PathError](history.CheckPath(edit.Path)); is {
			return fault.New(fault.InvalidObjectName, "%.200q cannot be a file's name: %s. Shorten it.", name, refused.Reason)
		}
		if other := e.clash(name); other != "" {
			return e.errExists(e.disclosed(other, name), "A name cannot be both a file and a directory, or differ from another only in case or Unicode form; choose another.")
		}
	}
	e.place(map[string]string{name: edit.Path})
	return e.tx.Edit(edit)
}

// disclosed returns other if the caller may list the bucket, and else the name that the caller gave.
func (e *editing) disclosed(other, given string) string {
	if e.tx.Caller.May(access.BucketRead, e.name) {
		return other
	}
	return given
}

func (e *editing) remove(name, file string) error {
	e.place(map[string]string{name: ""})
	return e.tx.Remove(file)
}

// take removes an object and returns its content, which is not read if Git has it already.
func (e *editing) take(name, file string) (edit history.Edit, err error) {
	if r := e.tx.State.Latest(file); r.Seq == history.Uncommitted || r.Commit.Unsaved() != nil {
		edit.Data, err = e.tx.State.Read(r)
	} else {
		edit.Stored = r.Blob
	}
	return edit, cmp.Or(err, e.remove(name, file))
}

// mayMove holds the rule that refusing to overwrite tells what a bucket has, and so takes reading.
func (in In) mayMove(tx *core.Tx, overwrite bool) error {
	if overwrite {
		return nil
	}
	return tx.Caller.Require(access.BucketRead, in.Bucket)
}

func (e *editing) done(verb string, names ...string) core.Reply[struct{}] {
	e.tx.Describe(verb + " " + e.name + "/" + strings.Join(names, " to "))
	return core.Returns(struct{}{})
}
