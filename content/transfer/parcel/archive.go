package parcel

import (
	"archive/tar"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/repo/disk"
)

// linesPerIndex keeps an index file well within its limit.
const linesPerIndex = 1000

// Seal completes a package in dir from the files that were added to it.
func Seal(dir disk.Private, m Manifest, files []File) (*Parcel, error) {
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	m.FormatVersion, m.Records = Version, map[string]Count{}
	for some := range slices.Chunk(files, linesPerIndex) {
		var text []byte
		for _, f := range some {
			line, _ := json.Marshal(f) // plain fields, which always encode
			text, m.Files = append(append(text, line...), '\n'), Amount{m.Files.Count + 1, m.Files.TotalBytes + f.Bytes}
			if kind := f.Kind(); kind != "" {
				m.Records[kind] = Count{m.Records[kind].Count + f.Records}
			}
		}
		index, err := AddBytes(dir, ChunkPath(indexDir, len(m.Index)), text)
		if err != nil {
			return nil, err
		}
		index.Entries = len(some)
		m.Index = append(m.Index, index)
	}
	text, err := json.Marshal(m, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return Create(dir, text)
}

// WriteArchive writes a whole package as a tar file.
func (p *Parcel) WriteArchive(to io.Writer) error {
	files, _, err := p.Declared()
	if err != nil {
		return err
	}
	archive := tar.NewWriter(to)
	if err := archive.WriteHeader(&tar.Header{Name: ManifestPath, Mode: 0o644, Size: int64(len(p.Text))}); err != nil {
		return err
	}
	if _, err := archive.Write(p.Text); err != nil {
		return err
	}
	for _, f := range slices.Concat(p.Index, files) {
		if err := p.archive(archive, f); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *Parcel) archive(to *tar.Writer, f File) error {
	file, err := os.Open(p.Location(f))
	if err != nil {
		return err
	}
	defer file.Close()
	if err = to.WriteHeader(&tar.Header{Name: f.Path, Mode: 0o644, Size: f.Bytes}); err == nil {
		_, err = io.Copy(to, file)
	}
	return err
}

// ReadArchive gives begin the manifest of a tar file, and then put its other
// files, the index first. It refuses a damaged archive, with an [*Issue], before it calls either.
func ReadArchive(file io.ReadSeeker, begin func(manifest []byte) error, put func(path string, body io.Reader) error) error {
	var manifest []byte
	err := walk(file, func(path string, body io.Reader) (err error) {
		if path == ManifestPath && manifest == nil {
			manifest, err = io.ReadAll(io.LimitReader(body, Max.ManifestBytes+1))
		}
		if manifest == nil || errors.Is(err, io.ErrUnexpectedEOF) {
			return Refuse(Invalid, "The file does not start with a whole %s, so it is no site package.", ManifestPath)
		}
		return err
	})
	if err == nil {
		err = begin(manifest)
	}
	for _, wantsIndex := range [...]bool{true, false} {
		if err != nil {
			return err
		}
		err = walk(file, func(path string, body io.Reader) error {
			if path == ManifestPath || strings.HasPrefix(path, indexDir) != wantsIndex {
				return nil
			}
			return put(path, body)
		})
	}
	return err
}

func walk(file io.ReadSeeker, each func(path string, body io.Reader) error) error {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	for archive := tar.NewReader(file); ; {
		switch header, err := archive.Next(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return Refuse(Invalid, "The file is cut off, or is no tar archive (%v). Copy or export the package again.", err)
		case header.Typeflag == tar.TypeDir:
		case header.Typeflag != tar.TypeReg:
			return Refuse(Invalid, "%.200q is a link or a device, and a package holds only plain files.", header.Name)
		default:
			if err := each(header.Name, archive); err != nil {
				return err
			}
		}
	}
}
