package emdash_test

import (
	"github.com/galley-cms/galley/content/transfer/transfertest"

	"archive/tar"
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/content/transfer/native"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestBadPackagesAreBlocked(t *testing.T) {
	t.Parallel()
	good := emdashtest.Site(1, 1).Archive(t)
	changed := func(change func(*emdashtest.Package)) []byte {
		p := emdashtest.Site(1, 1)
		change(p)
		return p.Archive(t)
	}
	withEntry := func(header tar.Header) []byte {
		archive := bytes.NewBuffer(slices.Clone(good[:len(good)-1024]))
		more := tar.NewWriter(archive)
		if err := errors.Join(more.WriteHeader(&header), more.Close()); err != nil {
			t.Fatal(err)
		}
		return archive.Bytes()
	}
	withManifest := func(text string) []byte {
		var archive bytes.Buffer
		alone := tar.NewWriter(&archive)
		err := alone.WriteHeader(&tar.Header{Name: parcel.ManifestPath, Size: int64(len(text))})
		if _, failed := alone.Write([]byte(text)); errors.Join(err, failed, alone.Close()) != nil {
			t.Fatal(err, failed)
		}
		return archive.Bytes()
	}
	repository := func(change func(gittest.Dir)) []byte {
		dir := sitetest.Init(gittest.New(t), nil)
		change(dir)
		var archive bytes.Buffer
		if err := native.PackRepository(t.Context(), dir.Path, t.TempDir(), &archive); err != nil {
			t.Fatal(err)
		}
		return archive.Bytes()
	}
	withFile := func(name string) []byte {
		return repository(func(dir gittest.Dir) {
			file := dir.Git("ls-tree", "HEAD") + "\n100644 blob " + dir.Git("rev-parse", "HEAD:.galley/config.yaml") + "\t" + name + "\n"
			dir.Write("listing", file)
			dir.Git("update-ref", "HEAD", dir.Git("commit-tree", "-m", "Odd", dir.Git("-c", "alias.tree=!git mktree <listing", "tree")))
		})
	}
	site := sitetest.New(t)
	admin, head := site.Admin(), site.Head()
	for _, c := range []struct {
		name, code, says string
		archive          []byte
	}{
		{"no archive", "package_invalid", "no tar archive", []byte("hello")},
		{"cut off", "package_invalid", "cut off", good[:bytes.Index(good, []byte("Lovely"))]},
		{"ends early", "file_missing", "records/widget", good[:bytes.LastIndex(good, []byte("records/widget/"))]},
		{"bad digest", "file_mismatch", "records/comment", bytes.Replace(good, []byte("Lovely"), []byte("Lonely"), 1)},
		{"newer format", "unsupported_format", "version", bytes.Replace(good, []byte(`"formatVersion":"1"`), []byte(`"formatVersion":"2"`), 1)},
		{"path outside", "package_invalid", "does not list", withEntry(tar.Header{Name: "media/x/../../outside"})},
		{"link", "package_invalid", "link", withEntry(tar.Header{Name: "media/link", Typeflag: tar.TypeSymlink, Linkname: "elsewhere"})},
		{"too large", "limit_exceeded", "limit", withManifest(`{"format":"emdash-site-package","formatVersion":"1","files":{"count":1,"totalBytes":99999999999}}`)},
		{"repeated id", "duplicate_id", "twice", changed(func(p *emdashtest.Package) { p.Add("term", id("term", 0)) })},
		{"wrong type", "record_invalid", "/slug", changed(func(p *emdashtest.Package) { p.Records["entry"][0]["slug"] = 7 })},
		{"id as a path", "record_invalid", "id", changed(func(p *emdashtest.Package) { p.Records["media"][0]["id"] = "../../x" })},
		{"slug as a path", "record_invalid", "collection", changed(func(p *emdashtest.Package) { p.Records["collection"][0]["slug"] = "../.git" })},
		{"no blob", "media_blob_missing", "bytes", changed(func(p *emdashtest.Package) { p.Blobs = nil })},
		{"odd field", "field_type_unknown", "hologram", changed(func(p *emdashtest.Package) { p.Records["field"][3]["type"] = "hologram" })},
		{"no collection", "dangling_reference", "collection", changed(func(p *emdashtest.Package) { p.Records["entry"][0]["collection"] = "gone" })},
		{"symbolic link", "package_invalid", "symbolic link", repository(func(dir gittest.Dir) {
			if err := os.Symlink("elsewhere", dir.Path+"/link"); err != nil {
				t.Fatal(err)
			}
			dir.Git("add", "link")
			dir.Git("commit", "-qm", "Link")
		})},
		{".git entry", "package_invalid", ".git", withFile(".GIT")},
		{"dots", "package_invalid", "..", withFile("..")},
	} {
		operation, err := transfertest.TryUpload(t, admin, c.archive)
		code, message := "", ""
		if issue, is := errors.AsType[*parcel.Issue](err); is {
			code, message = string(issue.Code), issue.Message
		} else {
			analysis := admin.Call("site_import_analyze", M{"operationId": operation}).Expect("plan.executable", false)
			admin.Refused("TRANSFER_PLAN_BLOCKED", "site_import_start", transfertest.StartOf(analysis))
			code, message = analysis.String("plan.blockers.items.0.code"), analysis.String("plan.blockers.items.0.message")
		}
		if code != c.code || !strings.Contains(message, c.says) {
			t.Errorf("%s: got %s: %s", c.name, code, message)
		}
	}
	site.Expect(head, "rev-parse", "main")
	site.ExpectClean()
}

func TestTheTargetMustBeEmpty(t *testing.T) {
	t.Parallel()
	archive, site := emdashtest.Site(1, 1).Archive(t), sitetest.New(t)
	admin := site.Admin()
	admin.Call("site_transfer_capabilities", M{}).Expect("portableDomain.empty", true)
	early := transfertest.Analyze(t, admin, archive)
	admin.Call("schema_create_collection", M{"slug": "notes", "label": "Notes"})
	admin.Refused("TRANSFER_TARGET_NOT_EMPTY", "site_import_start", transfertest.StartOf(early))
	transfertest.Analyze(t, admin, archive).Expect("plan.blockers.items.*.code", []string{"target_not_empty"})
}
