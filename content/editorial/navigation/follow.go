package navigation

import (
	"errors"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
)

// Follow is the [core.Follower] of sidebars, menus, redirects and the addresses in data files.
func Follow(tx *core.Tx, shift *core.Shift, report *core.References) error {
	report.LostURLs = append(report.LostURLs, lostURLs(tx.Snapshot, shift)...)
	all := fatesOf(tx.Snapshot, shift)
	if len(all) == 0 {
		return nil
	}
	for _, f := range slices.Concat(filesOf(tx.Snapshot), dataFiles(tx.Snapshot, all)) {
		r := &rewrite{tx: tx, file: f, fates: all, edits: literal.NewEdits(), report: report}
		r.plan()
		if err := r.store(); err != nil {
			return err
		}
	}
	return nil
}

// inData finds addresses anywhere in a file. It is not known what they are for, so none is removed.
var inData = generator.Navigation{
	Keys:  []string{""},
	Links: map[string]generator.Naming{generator.ListItem: generator.ByRootedURL, generator.AnyKey: generator.ByRootedURL},
}

// dataFiles reads those that may have one of the addresses. They are too many and too large to keep.
func dataFiles(s *snapshot.Snapshot, all fates) (files []*file) {
	for _, path := range sitefiles.All(s) {
		if sitefiles.IsActive(s.Generator, path) || !literal.Reads(path) || len(s.Generator.NavigationIn(path)) > 0 {
			continue
		}
		source, _ := snapshot.Text(s.State, s.State.Latest(path)) // one that cannot be read has no address
		for old := range all {
			if old.naming == generator.ByURL && old.text != "" && strings.Contains(source, old.text) {
				files = append(files, read(s, path, []generator.Navigation{inData})...)
				break
			}
		}
	}
	return files
}

// rewrite is the work on one file.
type rewrite struct {
	tx *core.Tx
	*file
	fates  fates
	edits  literal.Edits
	report *core.References
	// followed are the links that the edits mend.
	followed []*link
}

func (r *rewrite) plan() {
	var based []*link
	for _, l := range r.links {
		if l.base == nil {
			r.follow(l)
		} else {
			based = append(based, l)
		}
	}
	for _, l := range based { // once it is known what becomes of each base
		r.follow(l)
	}
	for _, region := range r.regions.All {
		if place := r.places[region.Pattern]; place.Redirects {
			r.addRedirects(place, r.regions.Resolve(region.Node))
		}
	}
}

func (r *rewrite) follow(l *link) {
	f, spelled, isShifted := r.fates.of(r.tx.Generator, l)
	switch {
	case !isShifted:
	case f.isGone && l.place.Files == "":
		r.leave(l, "its page has left the site")
	case f.isGone:
		r.remove(l)
	case f.now.name != f.was.name:
		r.rename(l, spelled.respell(f.was, f.now))
	case spelled.naming != generator.ByDocumentID: // Docusaurus itself passes over the id of a draft
		r.leave(l, "its page is now a draft")
	}
}

func (r *rewrite) leave(l *link, reason string) {
	line, _ := r.Line(l.node)
	r.report.Broken = append(r.report.Broken, core.Reference{Path: r.Path, Line: line, Target: l.text(), Reason: reason})
}

func (r *rewrite) rename(l *link, text string) {
	switch {
	case l.isKey:
		r.edits.Keys[l.node] = text
	case l.naming == generator.ByFolder:
		r.edits.Texts[l.node] = strings.TrimPrefix(text, l.place.Folder)
	case l.base == nil:
		r.edits.Texts[l.node] = text
	case !r.renameUnderBase(l, text):
		r.leave(l, "its page has moved out of the base that the items below it need")
		return
	}
	r.followed = append(r.followed, l)
}

// renameUnderBase gives an item a base of its own if its page has left the one that it had.
func (r *rewrite) renameUnderBase(l *link, text string) (isDone bool) {
	base, isMoved := r.edits.Texts[l.base]
	if !isMoved {
		base = l.base.Value
	}
	item := l.node.Parent
	rest, isInside := strings.CutPrefix(text, base)
	switch {
	case isInside && rest == "": // an empty link is none
		rest = "index"
	case isInside:
	case hasChildren(item):
		return false
	case l.base.Parent == item:
		r.edits.Texts[l.base], rest = "/", strings.TrimPrefix(text, "/")
	default:
		r.edits.Added[item], rest = []literal.Members{{{l.place.Base, "/"}}}, strings.TrimPrefix(text, "/")
	}
	if rest != l.node.Value {
		r.edits.Texts[l.node] = rest
	}
	return true
}

// store writes the file, or reports each link that it could not mend.
func (r *rewrite) store() error {
	if r.edits.IsEmpty() {
		return nil
	}
	err := r.write()
	if err == nil {
		r.report.Links, r.report.Files = r.report.Links+len(r.followed), append(r.report.Files, r.Path)
		return nil
	}
	refusal, isRefusal := errors.AsType[*fault.Error](err)
	if !isRefusal {
		return err
	}
	for _, l := range r.followed {
		r.leave(l, refusal.Message)
	}
	return nil
}

func (r *rewrite) write() error {
	if !core.IsSiteFile(r.tx.Snapshot, r.Path) {
		return fault.New(fault.Validation, "%s does not list the file, so a person has to edit it", config.Path)
	}
	text, err := r.Apply(r.edits)
	if err != nil {
		return fault.New(fault.Validation, "the file was not rewritten, since %v", err)
	}
	return r.tx.Put(r.Path, text)
}
