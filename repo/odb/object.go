// Package odb is Git's object database: trees kept encoded in memory, packs
// written from them, and reading that is safe from many goroutines.
package odb

import (
	"crypto/sha1"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Hash is an object id.
type Hash = plumbing.Hash

// Mode is the mode of a tree entry.
type Mode = filemode.FileMode

// IsFile reports whether mode is that of an ordinary file, executable or not.
func IsFile(mode Mode) bool { return mode.IsRegular() || mode == filemode.Executable }

// Object is an object to be stored: a blob or commit with Data, or a Tree.
type Object struct {
	Hash Hash
	Type plumbing.ObjectType
	Data []byte
	Tree *Tree
	// Base is the tree that Tree was patched from, and so a good base for a delta.
	Base Hash
}

// NewObject names data as an object of the given type.
func NewObject(kind plumbing.ObjectType, data []byte) Object {
	return Object{Hash: sum(kind, len(data), &chunk{data: data}), Type: kind, Data: data}
}

// BlobHash returns the id that data has as a file.
func BlobHash(data []byte) Hash { return NewObject(plumbing.BlobObject, data).Hash }

func header(kind plumbing.ObjectType, size int64) []byte {
	text := append(append(make([]byte, 0, 32), kind.String()...), ' ')
	return append(strconv.AppendInt(text, size, 10), 0)
}

func sum(kind plumbing.ObjectType, size int, chunks ...*chunk) (h Hash) {
	digest := sha1.New()
	digest.Write(header(kind, int64(size)))
	for _, c := range chunks {
		digest.Write(c.data)
	}
	digest.Sum(h[:0])
	return h
}
