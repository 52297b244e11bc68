//go:build !linux && !darwin && !windows

package gitindex

import "io/fs"

// platformStamp knows only what every system tells. Git then reads the file
// once to see that it is unchanged.
func platformStamp(fs.FileInfo) Stamp { return Stamp{} }
