package odb

import (
	"bytes"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Commit reads a commit.
func (s *Store) Commit(h Hash) (*object.Commit, error) {
	data, err := s.Read(h, plumbing.CommitObject)
	if err != nil {
		return nil, err
	}
	commit := &object.Commit{}
	return commit, commit.Decode(&encodedCommit{hash: h, data: data})
}

// EncodeCommit returns a commit as an object.
func EncodeCommit(commit *object.Commit) (Object, error) {
	encoded := &encodedCommit{data: make([]byte, 0, 512)}
	err := commit.Encode(encoded)
	return NewObject(plumbing.CommitObject, encoded.data), err
}

// encodedCommit lets go-git's commit codec work on plain bytes, without the
// copy and the second hashing of its MemoryObject.
type encodedCommit struct {
	hash Hash
	data []byte
}

func (c *encodedCommit) Hash() Hash                      { return c.hash }
func (c *encodedCommit) Type() plumbing.ObjectType       { return plumbing.CommitObject }
func (c *encodedCommit) SetType(plumbing.ObjectType)     {}
func (c *encodedCommit) Size() int64                     { return int64(len(c.data)) }
func (c *encodedCommit) SetSize(int64)                   {}
func (c *encodedCommit) Writer() (io.WriteCloser, error) { return c, nil }
func (c *encodedCommit) Close() error                    { return nil }

func (c *encodedCommit) Reader() (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(c.data)), nil
}

func (c *encodedCommit) Write(p []byte) (int, error) {
	c.data = append(c.data, p...)
	return len(p), nil
}
