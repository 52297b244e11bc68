package odb

import (
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Commit reads a commit.
func (s *Store) Commit(h Hash) (*object.Commit, error) {
	data, err := s.Read(h, plumbing.CommitObject)
	if err != nil {
		return nil, err
	}
	encoded := &plumbing.MemoryObject{}
	encoded.SetType(plumbing.CommitObject)
	_, _ = encoded.Write(data) // memory cannot fail
	commit := &object.Commit{}
	return commit, commit.Decode(encoded)
}

// EncodeCommit returns a commit as an object.
func EncodeCommit(commit *object.Commit) (Object, error) {
	encoded := &plumbing.MemoryObject{}
	if err := commit.Encode(encoded); err != nil {
		return Object{}, err
	}
	content, _ := encoded.Reader() // memory cannot fail
	data, err := readAll(content, uint64(encoded.Size()))
	return NewObject(plumbing.CommitObject, data), err
}
