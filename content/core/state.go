package core

import "github.com/galley-cms/galley/repo/disk"

// Disk takes all of the site's writes.
func (s *Site) Disk() disk.Disk { return s.repo.Disk() }

// State is the state directory, for saving files that must outlast a power cut.
func (s *Site) State() disk.Private { return disk.NewPrivate(s.Disk(), s.StateDir) }
