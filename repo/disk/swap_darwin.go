package disk

import "golang.org/x/sys/unix"

func swap(a, b string) error { return unix.RenamexNp(b, a, unix.RENAME_SWAP) }
