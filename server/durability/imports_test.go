package durability_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func (s *site) imports() (ids []string) {
	for _, operation := range s.app.Transfers.List(transfer.Import) {
		ids = append(ids, operation.ID)
	}
	return ids
}

func importOwn(dir gittest.Dir) []step {
	t := dir.T
	from := newBlog(gittest.New(t), "one", "two")
	withLFS(from)
	source, archive := siteIn(t, from.Path, disktest.Hasty{}), archiveFile(dir, nil)
	for _, step := range []step{starting, rewriting(direct, "one", "first"), calling(direct, "media_upload", document("lfs.pdf", 5000))} {
		must(t, step.do(source))
	}
	status, err := source.call(direct, "site_export_start", M{})
	export := M{"operationId": status.String("operation.id")}
	for err == nil && status.String("operation.state") != "complete" {
		status, err = source.call(direct, "site_export_status", export)
	}
	must(t, err)
	export["path"] = archive
	must(t, calling(direct, app.DownloadTool, export).do(source))
	must(t, source.close())
	sitetest.Init(dir, nil)
	withoutLFSFilter(dir)
	return importing(archive)
}

func importEmDash(dir gittest.Dir) []step {
	sitetest.Init(dir, nil)
	return importing(archiveFile(dir, emdashtest.Site(2, 1).Archive(dir.T)))
}

func archiveFile(dir gittest.Dir, archive []byte) string {
	path := filepath.Join(dir.T.TempDir(), "site.galley")
	must(dir.T, os.WriteFile(path, archive, 0o600))
	return path
}

func importing(archive string) []step {
	onImport := func(name string, do func(s *site, id string) error) step {
		return step{name: name, do: func(s *site) error {
			if len(s.imports()) == 0 {
				return errors.New("the import is forgotten")
			}
			return do(s, s.imports()[0])
		}}
	}
	asking := func(tool string) step {
		return onImport(tool, func(s *site, id string) error { return calling(direct, tool, M{"operationId": id}).do(s) })
	}
	start := onImport("site_import_start", func(s *site, id string) error {
		found := s.app.Transfers.List(transfer.Import)[0]
		return calling(direct, "site_import_start", M{"operationId": id, "packageDigest": found.PackageDigest, "planDigest": found.PlanDigest}).do(s)
	})
	const stages = 4
	return slices.Concat(
		[]step{calling(direct, app.UploadTool, M{"path": archive}), asking("site_import_analyze"), start},
		slices.Repeat([]step{asking("site_import_resume")}, stages),
		[]step{asking("site_import_receipt"), stopping})
}
