package disk

import (
	"errors"
	"os"
	"path/filepath"
)

// Replace has fill write an empty file, by its name, and then durably puts that in the place of path.
// It is for files that a library or another program writes; [Private] saves Galley's own.
func Replace(path string, fill func(staged string) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	staged, err := os.CreateTemp(dir, ".galley-new-")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	if err := errors.Join(staged.Close(), fill(staged.Name())); err != nil {
		return err
	}
	return keep(OS{}, staged.Name(), path, dir)
}
