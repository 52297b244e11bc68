package disk

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// Open opens a file for reading. While it is open, anyone may still remove it,
// which os.Open forbids on Windows and os.Root allows.
func Open(path string) (*os.File, error) {
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}

// whenFree repeats a change for about two seconds while a reader has the file
// open, as Git, editors and virus scanners do for moments at a time.
func whenFree(change func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := change()
		if inUse := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED); !inUse || pause > 2*time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

// syncPaths flushes through handles that may write, as Windows requires.
func syncPaths(paths []string) error {
	return syncEach(paths, func(path string) error {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return err
		case info.IsDir():
			_ = flush(path, windows.O_FILE_FLAG_BACKUP_SEMANTICS) // Windows does not promise that a folder can be flushed
			return nil
		case info.Mode()&0o200 == 0: // one of Git's own objects
			return nil
		}
		return flush(path, 0)
	})
}

func flush(path string, flag int) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
