package pages

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

// waiting returns the files below a folder, oldest first. One that is only in the checkout has not reached the branch.
func waiting(state *history.State, folder string) []*history.Revision {
	files := slices.DeleteFunc(slices.Collect(state.Files(folder+"/")), func(r *history.Revision) bool { return r.Seq == history.Uncommitted })
	slices.SortStableFunc(files, func(a, b *history.Revision) int { return cmp.Compare(a.Seq, b.Seq) })
	return files
}

// proposal is a waiting tree, as it is to be signed.
type proposal struct {
	publishing.Item
	file *history.Revision
}

// proposals returns, for each page, the oldest waiting tree that can be signed, and why others cannot.
func (p *Pages) proposals(s *snapshot.Snapshot) (ready []proposal, held []*snapshot.Problem) {
	for _, r := range waiting(s.State, publishing.PendingTreesDir) {
		item, problem := publishing.ReadItem(s.State, r)
		if slices.ContainsFunc(ready, func(other proposal) bool { return other.Page == item.Page }) {
			continue // its turn comes with the next commit
		}
		if problem == nil {
			problem = snapshot.ProblemIn(r.Path, p.rebase(s, r.Path, &item))
		}
		if problem != nil {
			held = append(held, problem)
		} else {
			ready = append(ready, proposal{item, r})
		}
	}
	return ready, held
}

var errOvertaken = errors.New("the page has been built again since this build was made, and the two do not add up to the page as it is now")

// rebase fits a tree onto any other build that has gone live since it was made.
// The result must be the page as it now stands, and hold nothing that is in
// neither build: signing must not undo one change, nor publish an unbuilt edit.
func (p *Pages) rebase(s *snapshot.Snapshot, file string, item *publishing.Item) error {
	if !strings.HasPrefix(file, pendingFolder(item.Page)) || p.fileOf(s, item.Page) == nil {
		return errors.New("its page is gone")
	}
	base := item.Base
	item.Base = signedDigest(s.State, item.Page)
	if item.Base == base {
		return nil
	}
	fresh, err := p.Render(s, item.Page)
	if err != nil {
		return errOvertaken
	}
	if publishing.Digest(fresh) != publishing.Digest(item.Payload) && !isMergeOf(fresh, item.Payload, s.State, publishing.TreePath(item.Page), base) {
		return errOvertaken
	}
	item.Payload = fresh
	return nil
}

// isMergeOf reports whether want is what ours and the tree in file make together, given the digest of the tree that both began from.
func isMergeOf(want, ours jsontext.Value, state *history.State, file, base string) bool {
	parse := func(payload jsontext.Value) *codec.Document {
		document, _ := codec.Parse("tree.json", string(payload)) // nil is dealt with below
		return document
	}
	var theirs, start *codec.Document
	for r := state.Latest(file); r.Exists() && start == nil; r = r.Before {
		item, _ := publishing.ReadItem(state, r)
		if r == state.Latest(file) {
			theirs = parse(item.Payload)
		} else if publishing.Digest(item.Payload) == base {
			start = parse(item.Payload)
		}
	}
	mine, wanted := parse(ours), parse(want)
	if slices.Contains([]*codec.Document{start, mine, theirs, wanted}, nil) {
		return false
	}
	merged, clashes, err := codec.Merge(start, mine, theirs)
	return err == nil && len(clashes) == 0 && value.Equal(merged.Fields, wanted.Fields)
}
