package entries

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// bundle is the folder of a page such as trip/index.md. Its assets are in that
// folder while some translation of the page is, and otherwise on the shelf.
type bundle struct {
	tx     *core.Tx
	folder string
	// Other entries use the folder's assets: onSite if one of them has a file, offSite if one has none.
	onSite, offSite bool
	// children are the folders that have pages of their own, and childTexts the files of those.
	children   map[string]bool
	childTexts []string
}

// bundleAt looks at the bundle of a file, as all entries but one leave it.
func bundleAt(tx *core.Tx, file, except string) *bundle {
	b := &bundle{tx: tx, folder: path.Dir(file), children: map[string]bool{}}
	for other := range tx.Below(b.folder) {
		switch folder := path.Dir(other.Path); {
		case other.ID == except:
		case folder != b.folder:
			b.children[folder] = true
			if other.File != nil {
				b.childTexts = append(b.childTexts, other.File.Source())
			}
		case other.FileRevision() != nil:
			b.onSite = true
		default:
			b.offSite = true
		}
	}
	return b
}

// asset is a file of a bundle, by its path inside that.
type asset struct {
	*history.Revision
	name    string
	shelved bool
}

// templateExtensions are those of pages that Galley may not take for entries.
var templateExtensions = []string{".md", ".mdx", ".html", ".njk", ".liquid", ".astro", ".jsx", ".tsx"}

func (b *bundle) assets() (assets []asset) {
	site := b.tx.Config
	pagesAreResources := b.tx.Generator.Bundles.HoldPages
	add := func(r *history.Revision, file string, shelved bool) {
		name := file[len(b.folder)+1:]
		isPage := b.tx.AtFile(file) != nil || (!pagesAreResources && slices.Contains(templateExtensions, path.Ext(name)))
		isLibrary := snapshot.Inside(site.Folders.Media, file) && !snapshot.Inside(site.Folders.Media, b.folder)
		if !isPage && !isLibrary && !b.inChild(file) && !strings.Contains("/"+name, "/.") {
			assets = append(assets, asset{r, name, shelved})
		}
	}
	for r := range b.tx.State.Files(snapshot.Shelf + b.folder + "/") {
		if file := snapshot.Unshelved(r.Path); file != "" {
			add(r, file, true)
		}
	}
	for r := range b.tx.State.Files(b.folder + "/") {
		add(r, r.Path, false)
	}
	return assets
}

func (b *bundle) inChild(file string) bool {
	for folder := path.Dir(file); folder != b.folder; folder = path.Dir(folder) {
		if b.children[folder] {
			return true
		}
	}
	return false
}

// childUses reports whether a child page seems to refer to an asset, as in ../map.png.
func (b *bundle) childUses(a asset) bool {
	return slices.ContainsFunc(b.childTexts, func(text string) bool { return strings.Contains(text, "/"+a.name) })
}

// placeOf returns where an asset belongs, given whether the entry in hand has a file there.
func (b *bundle) placeOf(a asset, hasFile bool) string {
	if hasFile || b.onSite || b.childUses(a) {
		return b.folder + "/" + a.name
	}
	return snapshot.Shelved(b.folder + "/" + a.name)
}

// storeBundle takes a bundle's assets where its page has gone. Another page in
// the folder that it leaves keeps a copy.
func (s storer) storeBundle(old *snapshot.Entry) error {
	if !s.place.Bundle || (s.path == old.Path && (s.file == nil) == (old.File == nil)) {
		return nil
	}
	to := bundleAt(s.tx, s.path, s.id)
	from := to
	if s.old != nil && path.Dir(old.Path) != to.folder {
		from = bundleAt(s.tx, old.Path, s.id)
	} else if s.old == nil && s.file == nil {
		return nil
	}
	for _, a := range from.assets() {
		places := []string{to.placeOf(a, s.file != nil)}
		if from != to && (from.onSite || from.offSite || from.childUses(a)) {
			places = append(places, from.placeOf(a, false))
		}
		if err := MoveFile(s.tx, a.Revision, places...); err != nil {
			return err
		}
	}
	return nil
}

// eraseBundle removes the assets of an entry that is going for good, unless another page has them.
func eraseBundle(tx *core.Tx, e *snapshot.Entry) error {
	b := bundleAt(tx, e.Path, e.ID)
	if b.onSite || b.offSite {
		return tx.Refresh() // so that the last of several to be erased knows that it is
	}
	for _, a := range b.assets() {
		if !a.shelved && (e.FileRevision() == nil || b.childUses(a)) { // it has been left, or put, there for another page
			continue
		}
		if err := MoveFile(tx, a.Revision); err != nil {
			return err
		}
	}
	return nil
}

// MoveFile leaves a file that is no entry at the given places and no other. It refuses to replace
// another. What the repository has stored is not read.
func MoveFile(tx *core.Tx, r *history.Revision, places ...string) (err error) {
	edit := history.Edit{Stored: r.Blob, Mode: tx.State.Visible(r.Path).Mode}
	if r.Seq == history.Uncommitted || r.Commit.Unsaved() != nil {
		edit.Stored = odb.Hash{}
		edit.Data, err = tx.State.Read(r)
		if err != nil {
			return err
		}
	}
	for _, edit.Path = range places {
		there := tx.State.Visible(edit.Path).Hash
		if there == r.Blob {
			continue
		}
		if !there.IsZero() && snapshot.Unshelved(edit.Path) == "" {
			return fault.New(fault.SlugConflict,
				"%s would replace %s. Choose another slug, or have a person remove one of the two.",
				r.Path, edit.Path)
		}
		if err := tx.Edit(edit); err != nil {
			return err
		}
	}
	if len(places) > 0 && unshelved(places[0]) != unshelved(r.Path) {
		tx.NoteFileMoved(unshelved(r.Path), unshelved(places[0]))
	}
	if slices.Contains(places, r.Path) {
		return nil
	}
	return tx.Remove(r.Path)
}

// unshelved returns where a file is on the site, or will be.
func unshelved(file string) string { return cmp.Or(snapshot.Unshelved(file), file) }

// leaksAssets reports whether the generator would go on publishing the entry's
// assets if the page were only marked as a draft.
func (e *editing) leaksAssets() bool {
	return e.tx.Generator.Bundles.CopiedAlways && e.place.Bundle && len(bundleAt(e.tx, e.path, e.id).assets()) > 0
}
