package native

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/excerpt"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/odb"
)

// Packer makes a package in Dir of one commit's history.
type Packer struct {
	Dir    disk.Private
	Source *gitdir.Dir
	Branch string
	Head   odb.Hash
}

// AddBundle adds the history, and returns it with the LFS files to which it points.
func (p Packer) AddBundle(ctx context.Context) (bundle parcel.File, large []excerpt.Large, _ error) {
	e, err := excerpt.Of(p.Source, p.Branch, p.Head)
	if err != nil {
		return bundle, nil, err
	}
	defer e.Close()
	bundle, err = parcel.Add(p.Dir, parcel.BundlePath, func(to io.Writer) error { return e.Bundle(ctx, to) })
	if err != nil {
		return bundle, nil, err
	}
	large, err = e.LargeFiles(ctx)
	return bundle, large, err
}

// AddLarge adds LFS files.
func (p Packer) AddLarge(large []excerpt.Large) (files []parcel.File, _ error) {
	for _, from := range large {
		f, err := parcel.Add(p.Dir, parcel.LargeDir+from.ID, func(to io.Writer) error {
			file, err := os.Open(from.Path)
			if err != nil {
				return err
			}
			defer file.Close()
			_, err = io.Copy(to, file)
			return err
		})
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// Seal completes the package. origin says where it comes from.
func (p Packer) Seal(origin parcel.Manifest, files []parcel.File) (*parcel.Parcel, error) {
	origin.Format, origin.Head = parcel.Galley, p.Head.String()
	return parcel.Seal(p.Dir, origin, files)
}

// PackRepository writes the archive of a site that need not be open. scratch is a folder to work in.
func PackRepository(ctx context.Context, dir, scratch string, to io.Writer) (err error) {
	p := Packer{Dir: disk.NewPrivate(disk.OS{}, scratch)}
	p.Source, err = gitdir.Find(dir)
	if err != nil {
		return err
	}
	p.Branch, err = core.LiveBranch(p.Source, "")
	if err != nil {
		return err
	}
	p.Head, err = p.Source.Branch(p.Branch)
	if err != nil {
		return err
	}
	bundle, large, err := p.AddBundle(ctx)
	if err != nil {
		return err
	}
	files, err := p.AddLarge(large)
	if err != nil {
		return err
	}
	sealed, err := p.Seal(parcel.Manifest{PackageID: p.Head.String(), CreatedAt: string(core.TimeOf(time.Now()))}, append(files, bundle))
	if err != nil {
		return err
	}
	return sealed.WriteArchive(to)
}
