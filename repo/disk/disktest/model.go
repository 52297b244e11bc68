package disktest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// node is a file, a folder or a symbolic link, apart from its names.
type node struct {
	mode    fs.FileMode
	data    []byte         // or the link's target
	entries map[string]int // of a folder
	// onDisk is how the real file looked when data was last known to match it.
	onDisk fs.FileInfo
}

type eventKind int

const (
	made eventKind = iota
	named
	emptied
	written
	replaced // whole and durably
	synced
)

// none is the child of a name that is removed.
const none = -1

// event is one change of one node. A sync of a node covers all its earlier events.
type event struct {
	kind   eventKind
	node   int
	mode   fs.FileMode // made
	name   string      // named; for synced, who asked
	child  int         // named
	offset int         // written
	data   []byte      // written, replaced, or made as a link
}

// model is a file system whose root is node 0.
type model []*node

func (m *model) apply(e event) {
	if e.kind == made {
		*m = append(*m, &node{mode: e.mode, data: e.data, entries: map[string]int{}})
		return
	}
	switch n := (*m)[e.node]; {
	case e.kind == named && e.child == none:
		delete(n.entries, e.name)
	case e.kind == named:
		n.entries[e.name] = e.child
	case e.kind == emptied, e.kind == replaced:
		n.data = slices.Clone(e.data)
	case e.kind == written:
		n.data = append(n.data, make([]byte, max(0, e.offset+len(e.data)-len(n.data)))...)
		copy(n.data[e.offset:], e.data)
	}
}

// store writes a node, and all below it, to the real path. stored holds the files that have a name already.
func (m model) store(id int, path string, stored map[int]string) (err error) {
	n := m[id]
	switch {
	case n.mode.IsDir():
		err = os.MkdirAll(path, n.mode.Perm())
	case stored[id] != "":
		err = os.Link(stored[id], path)
	case n.mode&fs.ModeSymlink != 0:
		err = os.Symlink(string(n.data), path)
	default:
		stored[id], err = path, os.WriteFile(path, n.data, n.mode.Perm())
	}
	for _, name := range slices.Sorted(maps.Keys(n.entries)) {
		if err == nil {
			err = m.store(n.entries[name], filepath.Join(path, name), stored)
		}
	}
	if err == nil {
		n.onDisk, err = os.Lstat(path)
	}
	return err
}
