// Package native packs a site as Galley's own package, a Git bundle, and imports one.
package native

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/census"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/excerpt"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Importer is the [assembly.Importer] of a Galley package.
type Importer struct {
	Parcel *parcel.Parcel
	// Dir holds the bundle's objects from Examine until Store.
	Dir  disk.Private
	Keys *publishing.Keyring
}

// filesPerBatch is how many LFS files one step copies.
const filesPerBatch = 100

func (im *Importer) quarantine() excerpt.Quarantine { return excerpt.Quarantine(im.Dir.Dir) }

func (im *Importer) head() odb.Hash { return plumbing.NewHash(im.Parcel.Head) }

// Examine has Git check the bundle, and reads the site in it.
func (im *Importer) Examine(ctx context.Context, order *assembly.Order) (*parcel.Findings, error) {
	found := &parcel.Findings{}
	err := im.unpack(ctx, found)
	if err == nil {
		err = im.quarantine().Read(im.head(), func(state *history.State) error { return examine(state, order, found) })
	}
	if err == nil {
		err = im.Dir.SyncAll()
	}
	if refusal, is := errors.AsType[*excerpt.Refusal](err); is {
		issue := parcel.Refuse(parcel.Invalid, "The site in the package is refused: %s.", refusal.Reason)
		if refusal.TooLarge {
			issue.Code = parcel.LimitExceeded
		}
		return nil, issue
	}
	found.Batches = (len(im.quarantine().Files()) + filesPerBatch - 1) / filesPerBatch
	return found, err
}

func (im *Importer) unpack(ctx context.Context, found *parcel.Findings) error {
	file, err := im.Parcel.Find(parcel.BundlePath)
	if err != nil || !plumbing.IsHash(im.Parcel.Head) {
		return parcel.Refuse(parcel.Invalid, "The package has no %s, or does not name its commit. Export the site again.", parcel.BundlePath)
	}
	bundle, err := os.Open(im.Parcel.Location(file))
	if err != nil {
		return err
	}
	defer bundle.Close()
	limits := excerpt.Limits{Bytes: parcel.Max.TotalBytes, Changes: parcel.Max.Changes, Files: parcel.Max.Files}
	if err := im.quarantine().Receive(ctx, bundle, im.head(), limits); err != nil {
		return err
	}
	files, _, err := im.Parcel.Declared()
	for _, f := range files {
		if strings.HasPrefix(f.Path, parcel.LargeDir) {
			err = errors.Join(err, im.quarantine().AddLarge(f.SHA256, im.Parcel.Location(f)))
		} else if f.Kind() != "" {
			found.KeepPrivate(f)
		}
	}
	found.Bytes.Records = im.Parcel.Files.TotalBytes
	return err
}

func examine(state *history.State, order *assembly.Order, found *parcel.Findings) error {
	if !state.Latest(config.Path).Exists() {
		return parcel.Refuse(parcel.Invalid, "The repository has no %s, so it is no Galley site. Run `galley init` in it first.", config.Path)
	}
	site := snapshot.New(state)
	if problem := site.Broken[config.Path]; problem != nil {
		return parcel.Refuse(parcel.Invalid, "The package's settings cannot be used: %.300s.", problem)
	}
	counted := census.Take(site)
	found.Counts, found.LogicalDigest = counted.Counts, counted.Digest
	for range state.Commits() {
		found.Counts["commit"]++
	}
	found.Bytes.Media = census.Media(site).TotalBytes
	found.Bytes.Records = max(0, found.Bytes.Records-found.Bytes.Media)
	found.Settings, found.Principals = settingsFor(site, order.Target), principalsOf(site)
	_, replaced := inherited(site, order)
	found.Transform("target_file_replaced", "", replaced)
	checkPast(site, order.Target, found)
	checkFiles(site, found)
	return checkSignatures(state, found)
}

// checkPast refuses paths that the target has used before. A file at such a
// path would count as another, and lose its id and revisions.
func checkPast(site, target *snapshot.Snapshot, found *parcel.Findings) {
	var paths []string
	for e := range site.Entries() {
		paths = append(paths, e.Path)
	}
	for f := range media.All(site) {
		paths = append(paths, f.Path())
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return target.State.Latest(path) == nil })
	if len(paths) > 0 {
		found.Blockers.Add(parcel.Issue{Code: parcel.TargetNotEmpty, Count: len(paths),
			Message: "This site's history has files where the package has its own, such as " + paths[0] + ". Import into one made with `galley init --empty`."})
	}
}

func checkFiles(site *snapshot.Snapshot, found *parcel.Findings) {
	for _, c := range site.Collections {
		for e := range site.Unreadable(c.Slug) {
			found.Warnings.Add(parcel.Issue{Code: parcel.FileUnreadable, Kind: "entry", ID: e.ID, Message: e.Problem.Path + " does not parse, and comes along as it is."})
		}
	}
	for f := range media.All(site) {
		if stream, err := f.Open(); err != nil {
			found.Warnings.Add(parcel.Issue{Code: parcel.MediaUnreadable, Kind: "media", ID: f.ID, Message: "The package has only the Git LFS pointer of " + f.Path() + "."})
		} else {
			_ = stream.Close() // nothing was read
		}
	}
	others, tops := 0, map[string]bool{}
	for _, d := range odb.Diff(odb.EmptyTree, site.State.Tree()) {
		if !slices.ContainsFunc(site.Folders, func(folder string) bool { return strings.HasPrefix(d.Path, folder+"/") }) && site.AtFile(d.Path) == nil {
			top, _, _ := strings.Cut(d.Path, "/")
			others, tops[top] = others+1, true
		}
	}
	if others > 0 {
		found.Warnings.Add(parcel.Issue{Code: parcel.OtherFiles, Count: others, Message: fmt.Sprintf(
			"Files that are not content come along. Galley runs none of them, but a build or CI may: %.600s.", strings.Join(slices.Sorted(maps.Keys(tops)), ", "))})
	}
}

func checkSignatures(state *history.State, found *parcel.Findings) error {
	if !publishing.HasRoot(state) {
		return nil
	}
	if _, err := publishing.ReadTrust(state, nil); err != nil {
		return parcel.Refuse(parcel.Invalid, "The package's list of signing keys does not verify (%.200s). Run `galley keys replace-root` in the site, and export it again.", err)
	}
	audit := publishing.Verify(state, nil)
	found.Transform("signed_again", "", audit.Verified)
	for _, problem := range audit.Faults {
		found.Warnings.Add(parcel.Issue{Code: parcel.SignaturesInvalid, Message: problem.Path + " is not as it was signed, and will not be signed here. Publish or build it again."})
	}
	return nil
}
