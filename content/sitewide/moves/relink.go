package moves

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// sample is a file before and after, whose diff is made outside the commit queue.
type sample struct{ oldPath, newPath, before, after string }

func (s sample) diff() string {
	return entries.Sample(codec.Diff(s.oldPath, s.newPath, s.before, s.after))
}

// relink rewrites the links that the move has broken. tx shows the site after it.
func (p *plan) relink(tx *core.Tx, before *snapshot.Snapshot, folders map[string]string, lock entries.LockOverride, out *Moved) (samples []sample, err error) {
	for _, s := range p.steps {
		if s.entry.Place.Bundle {
			folders[path.Dir(s.entry.Path)] = path.Dir(tx.Entry(s.entry.ID).Path)
		}
	}
	move := links.Move{Before: links.Of(before), After: links.Of(tx.Snapshot), Files: func(file string) string {
		for was := path.Dir(file); was != "." && !tx.State.Latest(file).Exists(); was = path.Dir(was) {
			if now, moved := folders[was]; moved {
				return now + file[len(was):]
			}
		}
		return file
	}}
	for _, was := range p.referrers(move, folders) {
		now := tx.Entry(was.ID)
		file, working, count, err := respelled(move, was, now)
		if err == nil && file == now.File && working == now.Working && count == 0 {
			continue
		} else if err == nil && was.Path == now.Path {
			err = entries.MayChange(tx, now, lock)
		}
		if refusal := entries.RefusalOf(now, err); refusal != nil {
			out.RefusedTotal++
			if len(out.Refused) < entries.MaxListed {
				out.Refused = append(out.Refused, *refusal)
			}
			continue
		}
		if err = cmp.Or(err, entries.RewriteTexts(tx, now, file, working)); err != nil {
			return nil, err
		}
		out.Links, out.Relinked = out.Links+count, out.Relinked+1
		if file != nil && len(samples) < entries.MaxSamples {
			samples = append(samples, sample{was.Path, now.Path, was.File.Source(), file.Source()})
		}
	}
	return samples, nil
}

func respelled(move links.Move, was, now *snapshot.Entry) (file, working *codec.Document, count int, err error) {
	if now.Problem != nil {
		return nil, nil, 0, now.Problem.Fault()
	}
	if now.File != nil {
		file, count, err = move.Respell(was, was.File, now.File)
	}
	working = file
	if err == nil && now.Working != now.File {
		inDraft := 0
		working, inDraft, err = move.Respell(was, was.Working, now.Working)
		count = max(count, inDraft)
	}
	return file, working, count, core.Explain(now.Path, err)
}

// referrers returns the entries that have moved, and those with a link that has to change, by path.
func (p *plan) referrers(move links.Move, folders map[string]string) []*snapshot.Entry {
	found, tails := map[*snapshot.Entry]bool{}, links.Tails{}
	for _, s := range p.steps {
		found[s.entry] = true
		tails.AddEntry(move.Before.Snapshot, s.entry)
	}
	for was := range folders {
		for r := range move.Before.State.Files(was + "/") {
			for name := r.Path; name != "." && len(name) >= len(was); name = path.Dir(name) {
				tails.AddPath(name)
			}
		}
	}
	move.Before.Towards(tails, func(from *snapshot.Entry, link links.Link) {
		if !found[from] && move.Changes(from, link) {
			found[from] = true
		}
	})
	return slices.SortedFunc(maps.Keys(found), func(a, b *snapshot.Entry) int { return strings.Compare(a.Path, b.Path) })
}
