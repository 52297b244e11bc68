package storage

import (
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/history"
)

// Directory names one that is not the root.
type Directory struct {
	In   `json:",embed"`
	Path string `json:"path"`
}

// CreateDirectory makes a directory that stays, also when empty, until it is deleted.
func CreateDirectory(tx *core.Tx, in Directory) (core.Reply[struct{}], error) {
	e, err := in.edit(tx, checkSubdirectory, in.Path)
	if err != nil {
		return nil, err
	}
	return e.done("Create", in.Path), e.put(in.Path, history.Edit{}, true)
}

// MoveDirectoryInput moves a directory within its bucket.
type MoveDirectoryInput struct {
	Directory `json:",embed"`
	To        Destination `json:",embed"`
}

// MoveDirectory moves all that is under a directory. With overwrite it merges into the destination.
func MoveDirectory(tx *core.Tx, in MoveDirectoryInput) (core.Reply[struct{}], error) {
	if err := in.mayMove(tx, in.To.Overwrite); err != nil {
		return nil, err
	}
	to := in.To.Destination
	e, err := in.edit(tx, checkSubdirectory, in.Path, to)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(to, in.Path) {
		return nil, fault.New(fault.InvalidObjectName, "%.200q. A directory cannot move into itself; name a destination outside it.", to)
	}
	for name := range e.files.Under(to) {
		if name != to && !in.To.Overwrite {
			return nil, e.errExists(to, "It holds something; pass overwrite: true to merge into it.")
		}
	}
	moving := map[string]history.Edit{}
	for name, file := range maps.Collect(e.files.Under(in.Path)) {
		moving[to+name[len(in.Path):]], err = e.take(name, file)
		if err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(moving)) {
		if err := e.put(name, moving[name], true); err != nil {
			return nil, err
		}
	}
	return e.done("Move", in.Path, to), nil
}

// DeleteDirectory removes all that is under a directory.
func DeleteDirectory(tx *core.Tx, in Directory) (core.Reply[struct{}], error) {
	e, err := in.edit(tx, checkSubdirectory, in.Path)
	if err != nil {
		return nil, err
	}
	for _, file := range e.files.Under(in.Path) {
		if err := tx.Remove(file); err != nil {
			return nil, err
		}
	}
	return e.done("Delete", in.Path), nil
}
