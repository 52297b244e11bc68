package checkout

import (
	"errors"
	"slices"

	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
)

// Repair finishes a write of files that was interrupted; state is the branch
// with it. What a person has since saved or staged is left alone. It returns
// the folders that it left unsynced. Unlock is due once they are.
func (c *Checkout) Repair(files []journal.File, state *history.State) ([]string, error) {
	if err := errors.Join(c.dir.Lock(c.dir.IndexFile()), c.Reload()); err != nil {
		return nil, err
	}
	u := &Update{checkout: c, from: state, to: state}
	defer u.Discard()
	for _, logged := range files {
		f := fileUpdate{path: logged.Path, now: state.Tree().File(logged.Path)}
		staged := c.index.Get(f.path).Hash
		isTheirs := !slices.Contains([]odb.Hash{logged.Indexed, logged.Now}, staged)
		if f.now.Hash != logged.Now || isTheirs || c.newSurvey().linkAbove(f.path) != "" {
			continue
		}
		info, err := c.lstat(f.path)
		if err == nil && info != nil && info.Mode().IsRegular() {
			var found history.HandEdit
			found, err = c.readEdit(f.path, c.Locate(f.path), info, state)
			f.seen.info, f.was = info, odb.File{Mode: f.now.Mode, Hash: found.File.Hash}
		}
		if err != nil {
			return nil, err
		}
		if f.was.Hash != logged.Was && f.was != f.now {
			f.seen.info, f.was = nil, f.now // a person's edit: only the index changes
		}
		u.files = append(u.files, f)
	}
	if err := u.Stage(func(odb.Hash) bool { return true }); err != nil {
		return nil, err
	}
	return u.Apply()
}
