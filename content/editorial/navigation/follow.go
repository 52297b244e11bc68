package navigation

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
)

// Anchors tells, for one write, what has become of an anchor of the entry with an id:
// how it is spelled from now on, and why a link to it is no good, if it is not.
type Anchors = func(id, anchor string) (now, problem string)

// Follower returns that of sidebars, menus, redirects and the addresses in data files.
func Follower(anchorsAfter func(*core.Tx, *core.Shift) Anchors) core.Follower {
	return func(tx *core.Tx, shift *core.Shift, report *core.References) error {
		w := write{tx: tx, report: report, redirects: redirectsOf(tx.Snapshot, shift)}
		w.fates, w.edited = fatesOf(tx.Snapshot, shift), editedPages(shift)
		w.anchors = sync.OnceValue(func() Anchors { return anchorsAfter(tx, shift) })
		if err := w.returnItems(shift); err != nil {
			return err
		}
		if len(w.fates)+len(w.edited) == 0 && w.redirects.isEmpty() {
			return nil
		}
		return w.follow()
	}
}

// write is what one has done, as far as navigation is concerned.
type write struct {
	tx     *core.Tx
	report *core.References
	// edited has the pages whose text has changed, by their old names.
	fates, edited fates
	anchors       func() Anchors
	redirects     *redirects
}

func (w write) follow() error {
	files := filesOf(w.tx.Snapshot)
	// The generator's own list of redirects comes before the host's.
	own := slices.DeleteFunc(slices.Clone(files), isForHost)
	hosts := slices.DeleteFunc(files, func(f *file) bool { return !isForHost(f) })
	for _, f := range slices.Concat(own, hosts, w.dataFiles()) {
		r := &rewrite{write: w, file: f, edits: literal.NewEdits(), paid: map[*redirect]bool{}}
		r.plan()
		if err := r.store(); err != nil {
			return err
		}
	}
	if w.tx.Generator.Name != "" {
		w.report.LostURLs = append(w.report.LostURLs, w.redirects.lost()...)
	}
	return nil
}

// inData finds addresses anywhere in a file. It is not known what they are for, so none is removed.
var inData = generator.Navigation{
	Keys:  []string{""},
	Links: map[string]generator.Naming{generator.ListItem: generator.ByRootedURL, generator.AnyKey: generator.ByRootedURL},
}

// dataFiles reads those that may have one of the addresses. They are too many and too large to keep.
func (w write) dataFiles() (files []*file) {
	s := w.tx.Snapshot
	for _, path := range sitefiles.All(s) {
		if sitefiles.IsActive(s.Generator, path) || !literal.Reads(path) || len(s.Generator.NavigationIn(path)) > 0 {
			continue
		}
		source, _ := snapshot.Text(s.State, s.State.Latest(path)) // one that cannot be read has no address
		if w.fates.mayBeIn(source) || strings.Contains(source, "#") && w.edited.mayBeIn(source) {
			files = append(files, parse(s.Generator, path, source, []generator.Navigation{inData})...)
		}
	}
	return files
}

// rewrite is the work on one file.
type rewrite struct {
	write
	*file
	edits literal.Edits
	// followed are the links that the edits mend, and paid the redirects that the file has with them.
	followed []*link
	paid     map[*redirect]bool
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
		if place := r.places[region.Pattern]; place.Redirects && !r.redirects.isEmpty() {
			r.editRedirects(place, r.regions.Resolve(region.Node))
		}
	}
}

func (r *rewrite) follow(l *link) {
	f, spelled, isShifted := r.fates.of(r.tx.Generator, l)
	switch {
	case !isShifted:
		if text := r.withAnchor(l, l.text()); text != l.text() {
			r.rename(l, text)
		}
	case f.isGone && l.place.Files == "":
		r.leave(l, "its page has left the site")
	case f.isGone:
		r.remove(l)
	case f.now.name != f.was.name:
		r.rename(l, r.withAnchor(l, spelled.respell(f.was, f.now)))
	case spelled.naming != generator.ByDocumentID: // Docusaurus itself passes over the id of a draft
		r.leave(l, "its page is now a draft")
	}
}

// withAnchor returns a text for a link with the anchor that its heading has now.
func (r *rewrite) withAnchor(l *link, text string) string {
	start, anchor, _ := strings.Cut(text, "#")
	if anchor == "" {
		return text
	}
	f, _, isEdited := r.edited.of(r.tx.Generator, l)
	if !isEdited {
		return text
	}
	anchor, problem := r.anchors()(f.id, anchor)
	if problem != "" {
		r.leave(l, problem)
	}
	return start + "#" + anchor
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
		r.redirects.settle(r.paid)
		return nil
	}
	err := r.put()
	if err == nil {
		r.redirects.settle(r.paid)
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

func (r *rewrite) put() error {
	if !core.IsSiteFile(r.tx.Snapshot, r.Path) {
		return fault.New(fault.Validation, "%s does not list the file, so a person has to edit it", config.Path)
	}
	text, err := r.Apply(r.edits)
	if err != nil {
		return fault.New(fault.Validation, "the file was not rewritten, since %v", err)
	}
	return r.tx.Put(r.Path, text)
}
