package odb

import (
	"errors"

	"github.com/go-git/go-git/v5/plumbing"
)

// AskElsewhere has the store get from read the objects that it lacks. Call it before any other method.
func (s *Store) AskElsewhere(read func(Hash) (Object, error)) {
	s.elsewhere = read
	_ = s.Rescan() // what is in a pack that cannot be opened is asked for too
}

func (s *Store) readAnywhere(h Hash) (content, error) {
	c, err := s.read(h)
	if s.elsewhere == nil || !errors.Is(err, plumbing.ErrObjectNotFound) {
		return c, err
	}
	object, err := s.elsewhere(h)
	return content{object.Type, object.Data}, err
}
