package native

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Store copies LFS files, and last the pack, out of the quarantine.
func (im *Importer) Store(_ context.Context, order *assembly.Order, batch int) error {
	names := im.quarantine().Files()
	for _, name := range names[min(len(names), batch*filesPerBatch):min(len(names), (batch+1)*filesPerBatch)] {
		if err := order.Site.CopyIn(im.Dir.Dir, name); err != nil {
			return err
		}
	}
	return nil
}

// Build merges the target into the package's history. That order leaves every
// commit its place in the log, and so every entry its id, version and revisions.
func (im *Importer) Build(ctx context.Context, order *assembly.Order) (*snapshot.Snapshot, error) {
	var state *history.State
	err := order.Site.MoveThroughFence(ctx, func(m *core.Move) (err error) {
		m.Learn(im.quarantine().Cache())
		state, err = m.Load(im.head())
		return err
	})
	if err != nil {
		return nil, err
	}
	site := snapshot.New(state)
	edits, _ := inherited(site, order)
	settings, err := assembly.Configure(site, settingsFor(site, order.Target))
	if err == nil {
		state, err = state.Join(order.Target.State, order.Note("Import a site"), append(edits, settings))
	}
	if err != nil {
		return nil, core.Explain("", err)
	}
	site, err = order.Commit(site.Advance(state), "Give imported content its owners", func(tx *core.Tx) error { return reassign(tx, order) })
	if err != nil || !publishing.HasRoot(site.State) {
		return site, err
	}
	return order.Commit(site, "Sign imported pages with this site's keys", func(tx *core.Tx) error {
		_, err := im.Keys.Adopt(tx, order.Target.State, tx.Now)
		return err
	})
}

// settingsFor returns the package's settings with the target's branch, and
// with the roles that the target's accounts may hold.
func settingsFor(site, target *snapshot.Snapshot) *config.Config {
	settings := site.Config
	settings.Branch = target.Config.Branch
	if len(target.Config.Roles) > 0 {
		settings.Roles = access.CustomRoles{}
		maps.Copy(settings.Roles, target.Config.Roles)
		maps.Copy(settings.Roles, site.Config.Roles)
	}
	return &settings
}

// inherited returns the target's own files, such as templates, that stay. It
// counts those that give way: the package has the path, or would take them for content.
func inherited(site *snapshot.Snapshot, order *assembly.Order) (edits []history.Edit, replaced int) {
	f := site.Config.Folders
	for _, d := range odb.Diff(odb.EmptyTree, order.Target.State.Tree()) {
		theirs := site.State.Tree().File(d.Path)
		collection, _ := site.Router.Route(d.Path)
		isContent := collection != nil || path.Base(d.Path)[0] != '.' &&
			slices.ContainsFunc([]string{f.Media, f.Pages, f.Components, f.Documents, f.Storage}, func(folder string) bool { return snapshot.Inside(folder, d.Path) })
		switch {
		case snapshot.Inside(config.Dir, d.Path) || theirs == d.New || slices.Contains(order.Scaffold, d.Path):
		case isContent || !theirs.Hash.IsZero():
			replaced++
		default:
			edits = append(edits, history.Edit{Path: d.Path, Stored: d.New.Hash, Mode: d.New.Mode})
		}
	}
	return edits, replaced
}
