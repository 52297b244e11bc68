//go:build !linux

package disk

// BeingWritten reports whether a program has a file open for writing. Only Linux tells.
func BeingWritten(string) bool { return false }

func spreadFolders(string) {}
