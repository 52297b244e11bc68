package disk

import (
	"path/filepath"
	"strconv"
)

// A busy writer makes thousands of files a second and soon deletes them. Without a journal, ext4 then searches
// past all those inodes for each new one. So staged files move on to a new folder, in another part of the disk.
// Measured alone on such a disk, that gives one client over a quarter more updates a second.

// filesPerFolder are made in far less time than it takes a checkpoint to delete the first of them.
const filesPerFolder = 256

// spreadName is Name, but the path may lie in a folder that is yet to be made.
func (s *Scratch) spreadName() string {
	n := s.staged.Add(1)
	if n < filesPerFolder {
		return s.Name()
	}
	folder := func(turn int64) string { return filepath.Join(s.dir, "_"+strconv.FormatInt(turn, 36)) }
	if n%filesPerFolder == 0 {
		spreadFolders(s.dir)
		s.Discard(folder(n/filesPerFolder - 2))
	}
	return filepath.Join(folder(n/filesPerFolder), strconv.FormatInt(n, 36))
}
