// Package parcel is the container that Galley's and EmDash's site packages
// share: a manifest, index files that list the rest with their digests, and a
// tar archive to carry them. Nothing in a package is trusted.
package parcel

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
)

// The formats, of which there is one version each.
const (
	Galley  = "galley-site-package"
	EmDash  = "emdash-site-package"
	Version = "1"
)

// Paths and folders in a package.
const (
	ManifestPath = "manifest.json"
	BundlePath   = "site.bundle"
	indexDir     = "index/"
	RecordsDir   = "records/"
	MediaDir     = "media/"
	LargeDir     = "lfs/"
)

// Limits bound a package.
type Limits struct {
	ManifestBytes int64 `json:"manifestBytes"`
	// ChunkBytes is for an index or record file, and RecordBytes for all record files together.
	ChunkBytes  int64 `json:"chunkBytes"`
	RecordBytes int64 `json:"recordBytes"`
	BlobBytes   int64 `json:"blobBytes"`
	// TotalBytes is for all files, and again for all that a bundle unpacks to.
	TotalBytes int64 `json:"totalBytes"`
	// Files is for those of the package, and again for those of the site.
	Files int64 `json:"files"`
	// Changes counts each file that each commit changes.
	Changes int64 `json:"changes"`
}

// Max are the limits in force.
var Max = Limits{
	ManifestBytes: 8 << 20, ChunkBytes: 4 << 20, RecordBytes: 1 << 30, BlobBytes: 50 << 20, TotalBytes: 64 << 30, Files: 1_000_000, Changes: 10_000_000,
}

// File is a file that a package declares.
type File struct {
	Bytes int64 `json:"bytes"`
	// Entries counts the lines of an index file, and Records those of a record file.
	Entries int    `json:"entries,omitzero"`
	Path    string `json:"path"`
	Records int    `json:"records,omitzero"`
	SHA256  string `json:"sha256"`
}

// Kind returns the kind of a record file's records, and "" for any other file.
func (f File) Kind() string {
	inside, isRecords := strings.CutPrefix(f.Path, RecordsDir)
	if !isRecords {
		return ""
	}
	kind, _, _ := strings.Cut(inside, "/")
	return kind
}

// Amount is a number of files with their size.
type Amount struct {
	Count      int   `json:"count"`
	TotalBytes int64 `json:"totalBytes"`
}

// Count is how many records of one kind a package has.
type Count struct {
	Count int `json:"count"`
}

// Manifest says what a package is, and by its digest fixes every byte of it.
type Manifest struct {
	Format        string `json:"format"`
	FormatVersion string `json:"formatVersion"`
	PackageID     string `json:"packageId"`
	OriginSiteID  string `json:"originSiteId"`
	CreatedAt     string `json:"createdAt"`
	EmDashVersion string `json:"createdByEmDashVersion,omitzero"`
	// Head is the commit in a Galley package's bundle.
	Head    string `json:"head,omitzero"`
	Locales struct {
		Default string   `json:"default"`
		Used    []string `json:"used"`
	} `json:"locales,omitzero"`
	Records map[string]Count `json:"records,omitempty"`
	// Files leaves out the manifest and the index.
	Files           Amount           `json:"files"`
	Index           []File           `json:"index"`
	Transformations []Transformation `json:"transformations,omitempty"`
}

// Digest returns "sha256:" and the hash of data.
func Digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// ParseManifest returns a manifest that is within the limits, or an [*Issue].
func ParseManifest(text []byte) (*Manifest, error) {
	m := &Manifest{}
	if int64(len(text)) > Max.ManifestBytes {
		return nil, Refuse(LimitExceeded, "The manifest is over the limit of %d bytes.", Max.ManifestBytes)
	}
	if err := json.Unmarshal(text, m); err != nil {
		return nil, Refuse(Invalid, "The manifest cannot be read (%.200s). Export the site again.", err)
	}
	switch {
	case m.Format != Galley && m.Format != EmDash || m.FormatVersion != Version:
		return nil, Refuse(UnsupportedFormat, "The package is in the format %.40q, version %.10q. This Galley reads version %s of %s and %s.", m.Format, m.FormatVersion, Version, Galley, EmDash)
	case int64(max(m.Files.Count, len(m.Index))) > Max.Files || m.Files.TotalBytes > Max.TotalBytes:
		return nil, Refuse(LimitExceeded, "The package is over the limit of %d files and %d bytes.", Max.Files, Max.TotalBytes)
	case len(m.PackageID+m.OriginSiteID+m.CreatedAt+m.EmDashVersion) > 400 || len(m.Transformations) > 100:
		return nil, Refuse(Invalid, "The manifest says far more of its origin than an export does. Export the site again.")
	}
	for _, f := range m.Index {
		if err := f.check(indexPath); err != nil {
			return nil, err
		}
	}
	return m, nil
}

var (
	indexPath = regexp.MustCompile(`^index/\d{6}\.ndjson$`)
	filePaths = map[string]*regexp.Regexp{
		Galley: regexp.MustCompile(`^(records/[a-z_]{1,40}/\d{6}\.ndjson|lfs/[0-9a-f]{64}|site\.bundle)$`),
		EmDash: regexp.MustCompile(`^(records/[a-z_]{1,40}/\d{6}\.ndjson|media/[0-9a-f]{64})$`),
	}
	sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func (f File) check(paths *regexp.Regexp) error {
	limit, folder := Max.TotalBytes, f.Path[:strings.IndexByte(f.Path, '/')+1]
	switch folder {
	case indexDir, RecordsDir:
		limit = Max.ChunkBytes
	case MediaDir:
		limit = Max.BlobBytes
	}
	switch {
	case !paths.MatchString(f.Path):
		return Refuse(Invalid, "The package lists %.200q, which is no path that a package may have.", f.Path)
	case !sha256Hex.MatchString(f.SHA256) || f.Bytes < 0 || (folder == MediaDir || folder == LargeDir) && f.Path != folder+f.SHA256:
		return Refuse(Invalid, "The package gives %s no proper size and digest. Export the site again.", f.Path)
	case f.Bytes > limit:
		return Refuse(LimitExceeded, "%s has %d bytes, and the limit is %d.", f.Path, f.Bytes, limit)
	}
	return nil
}

// parseIndex returns the files that the index lists. read gives one index file.
func (m *Manifest) parseIndex(read func(File) ([]byte, error)) (files []File, _ error) {
	var total Amount
	var recordBytes int64
	for _, index := range m.Index {
		text, err := read(index)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(text) {
			var f File
			if err := json.Unmarshal(line, &f); err != nil {
				return nil, Refuse(Invalid, "%s has a line that cannot be read. Export the site again.", index.Path)
			}
			if err := f.check(filePaths[m.Format]); err != nil {
				return nil, err
			}
			if len(files) > 0 && f.Path <= files[len(files)-1].Path {
				return nil, Refuse(Invalid, "The index lists %s twice, or out of order. Export the site again.", f.Path)
			}
			if f.Kind() != "" {
				recordBytes += f.Bytes
			}
			files, total = append(files, f), (Amount{total.Count + 1, total.TotalBytes + f.Bytes})
			if total.Count > m.Files.Count {
				break
			}
		}
	}
	if total != m.Files {
		return nil, Refuse(Invalid, "The index does not list the %d files and %d bytes that the manifest promises. Export the site again.", m.Files.Count, m.Files.TotalBytes)
	}
	if recordBytes > Max.RecordBytes {
		return nil, Refuse(LimitExceeded, "The records have %d bytes, and the limit is %d.", recordBytes, Max.RecordBytes)
	}
	return files, nil
}

// ChunkPath returns the path of the nth file in indexDir or in a folder of RecordsDir.
func ChunkPath(folder string, n int) string { return fmt.Sprintf("%s%06d.ndjson", folder, n) }
