package odb

import (
	"crypto/sha1"
	"errors"
	"os"
	"path/filepath"

	"github.com/galley-cms/galley/repo/disk"
)

// StagedPack is a pack that is written but that Git cannot see yet.
type StagedPack struct {
	// Name has no folder or extension. It may be changed until the pack is installed.
	Name        string
	Size        int
	scratch     *disk.Scratch
	data, index string
}

// Stage writes a pack of objects to the scratch folder, named for its checksum.
func (p *Packer) Stage(scratch *disk.Scratch, objects []Object) (*StagedPack, error) {
	data, all := p.encode(objects)
	summed := make(chan Hash, 1)
	go func() { summed <- sha1.Sum(data) }() // which takes as long as the write
	file, err := scratch.Stage(data, 0o666)
	checksum := <-summed
	if err != nil {
		return nil, err
	}
	staged := &StagedPack{Name: "pack-" + checksum.String(), Size: len(data), scratch: scratch, data: file}
	if err = scratch.WriteAt(file, disk.End, checksum[:]); err == nil {
		staged.index, err = scratch.Stage(encodeIndex(all, checksum), 0o666)
	}
	if err != nil {
		scratch.Discard(file)
		return nil, err
	}
	return staged, nil
}

// Sync makes the pack's content durable.
func (p *StagedPack) Sync() error { return p.scratch.Sync(p.data, p.index) }

// Discard removes a pack that was not installed.
func (p *StagedPack) Discard() { p.scratch.Discard(p.data, p.index) }

// Install moves the pack into the store. The index goes last, since Git finds packs by it.
func (s *Store) Install(p *StagedPack) error {
	path := filepath.Join(s.PackDir(), p.Name)
	if err := p.scratch.Place(p.data, path+".pack"); err != nil {
		return err
	}
	return p.scratch.Place(p.index, path+".idx")
}

// InstallDurably writes a compressed pack of objects so that it survives a power cut, and returns its name.
func (s *Store) InstallDurably(scratch *disk.Scratch, objects []Object) (string, error) {
	staged, err := NewPacker(true).Stage(scratch, objects)
	if err != nil {
		return "", err
	}
	if err = staged.Sync(); err == nil {
		err = s.Install(staged)
	}
	if err != nil {
		staged.Discard()
		return "", err
	}
	return staged.Name, scratch.Sync(s.PackDir(), s.dirs[0])
}

// RemovePack deletes a pack whose objects are all stored elsewhere.
func (s *Store) RemovePack(d disk.Disk, name string) error {
	path := filepath.Join(s.PackDir(), name)
	if err := disk.RemoveIfThere(d, path+".idx"); err != nil {
		return err
	}
	return errors.Join(disk.RemoveIfThere(d, path+".pack"), disk.RemoveIfThere(d, path+".rev"))
}

// RemovePackIfDamaged deletes a pack that a power cut left torn or half there.
func (s *Store) RemovePackIfDamaged(d disk.Disk, name string) error {
	path := filepath.Join(s.PackDir(), name)
	if name == "" || (isWhole(path+".pack") && isWhole(path+".idx")) {
		return nil
	}
	return s.RemovePack(d, name)
}

// isWhole reports whether a file ends in the checksum of the rest.
func isWhole(path string) bool {
	data, err := os.ReadFile(path)
	end := len(data) - sha1.Size
	return err == nil && end > 0 && sha1.Sum(data[:end]) == [sha1.Size]byte(data[end:])
}
