//go:build unix && !linux

package sandbox

import "os"

// Confines reports whether this system can keep a command from files.
func Confines() bool { return false }

// ClosesPorts reports whether it can also keep a command from the ports of local services.
func ClosesPorts() bool { return false }

func executable() (string, error) { return os.Executable() }

// Only Linux has the means for these.

func confine(launch) error { return nil }
func adoptOrphans() error  { return nil }
func killOrphans()         {}
