//go:build unix && !linux

package sandbox

import "os"

// Confines reports whether this system can keep a command from files.
func Confines() bool { return false }

func executable() (string, error) { return os.Executable() }

// Only Linux has the means for these.

func confine(_, _ []string) error { return nil }
func adoptOrphans() error         { return nil }
func killOrphans()                {}
