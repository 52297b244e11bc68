package illustrate

import (
	"cmp"
	"path"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// habit is where a page's images go, and how it refers to them.
type habit int

const (
	inLibrary habit = iota
	inLibraryWithoutBase
	inLibraryByPath
	beside
)

func find(v *core.View, idOrPath string) *snapshot.Entry {
	e := v.Entry(idOrPath)
	for at := range v.WithPath(idOrPath) {
		if e == nil || e.Trashed != nil {
			e = at
		}
	}
	if e == nil || e.Trashed != nil {
		return nil
	}
	return e
}

// habitOf goes by the page's form, else by its own images, else by those of its collection.
func habitOf(v *core.View, e *snapshot.Entry) habit {
	const enough = 50
	if e == nil {
		return inLibrary
	} else if e.Place().Bundle || path.Base(e.Slug) == "_index" && e.Live() != nil {
		return beside
	}
	site, seen := links.Of(v.Snapshot), map[habit]int{}
	count := func(from *snapshot.Entry) (total int) {
		for _, link := range site.In(from) {
			if link.Form != markup.Embedded {
				continue
			}
			switch to := site.Resolve(from, link.Form, link.Target); {
			case to.IsBeside(from):
				seen[beside]++
			case to.IsRelative():
				seen[inLibraryByPath]++
			case to.Found && site.OmitsBase(link.Target):
				seen[inLibraryWithoutBase]++
			case to.Found:
				seen[inLibrary]++
			}
		}
		return seen[beside] + seen[inLibraryByPath] + seen[inLibraryWithoutBase] + seen[inLibrary]
	}
	if v.Entry(e.ID) == nil || count(e) == 0 { // an unsaved page has no images yet
		for other := range v.In(e.Collection) {
			if !other.Place().Bundle && path.Base(other.Slug) != "_index" && count(other) >= enough {
				break
			}
		}
	}
	usual := inLibrary
	for _, h := range [...]habit{inLibraryWithoutBase, inLibraryByPath, beside} {
		if seen[h] > seen[usual] {
			usual = h
		}
	}
	return usual
}

// pageFor returns the entry that an upload is for, if any, once it is sure that the caller may change it.
func pageFor(tx *core.Tx, in Input) (*snapshot.Entry, error) {
	if in.Entry == "" {
		return nil, nil
	}
	if err := tx.Caller.RequireScope(access.ContentWrite); err != nil {
		return nil, err
	}
	e := find(&tx.View, in.Entry)
	if e == nil {
		return nil, fault.New(fault.NotFound, "No entry has the id or path %.200q. content_list shows both.", in.Entry)
	}
	return e, entries.MayChange(tx, e, in.LockOverride)
}

func place(tx *core.Tx, r Ready) (core.Reply[Result], error) {
	e, err := pageFor(tx, r.in)
	if err != nil {
		return nil, err
	}
	if r.habit == beside {
		file, existed, err := media.PutBeside(tx, r.upload, path.Dir(e.Path), e.File == nil && e.Place().Bundle)
		return core.Returns(Result{Deduplicated: existed, Path: file, Markdown: markdownFor(r.in.Alt, generator.Escaped(wayTo(tx.Snapshot, e, file)))}), err
	}
	reply, err := media.Commit(tx, r.upload)
	return func(v *core.View) (Result, error) {
		added, err := reply(v)
		if err != nil {
			return Result{}, err
		}
		file := v.Config.Folders.Media + "/" + added.Item.StorageKey
		target := r.habit.target(v, e, file, added.Item.Src)
		return Result{Item: &added.Item, Deduplicated: added.Deduplicated, Path: file, Markdown: markdownFor(r.in.Alt, target)}, nil
	}, err
}

// Target returns how the Markdown of an entry names a file of the library. e is nil for a text that has no place.
func Target(v *core.View, e *snapshot.Entry, file *media.File) string {
	return habitOf(v, e).target(v, e, file.Path(), file.Reference())
}

// Base is [core.Site.MediaBase]: the site's base path, unless the generator adds it or the pages leave it out.
func Base(v *core.View, entry string) string {
	base := v.Generator.MediaBase()
	if base == "" || v.Config.Media.Relative || habitOf(v, find(v, entry)) == inLibraryWithoutBase {
		return ""
	}
	return base
}

// target takes the path and the src of a file of the library. e may be nil.
func (h habit) target(v *core.View, e *snapshot.Entry, file, src string) string {
	switch {
	case e != nil && (h == inLibraryByPath || v.Config.Media.Relative):
		return generator.Escaped(wayTo(v.Snapshot, e, file))
	case h == inLibraryWithoutBase:
		return src
	}
	return v.Generator.MediaBase() + src
}

// wayTo keeps the ./ for the generators that hand images to a bundler.
func wayTo(s *snapshot.Snapshot, e *snapshot.Entry, file string) string {
	way := media.PathFrom(e.Path, file)
	if s.Generator.Bundles.Imported {
		return way
	}
	return strings.TrimPrefix(way, "./")
}

var (
	inLabel  = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "{", `\{`, "`", "\\`", "\r", " ", "\n", " ")
	inTarget = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29")
)

func markdownFor(alt, target string) string {
	if media.IsImage(target) {
		return "![" + inLabel.Replace(alt) + "](" + inTarget.Replace(target) + ")"
	}
	return "[" + inLabel.Replace(cmp.Or(alt, path.Base(media.PathIn(target)))) + "](" + inTarget.Replace(target) + ")"
}
