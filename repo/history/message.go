package history

// Message returns the message of a commit. Of one that is not saved yet it gives the subject alone.
func (s *State) Message(c *Commit) (string, error) {
	if unsaved := c.Unsaved(); unsaved != nil {
		return unsaved.Subject, nil
	}
	stored, err := s.library.store.Commit(c.Hash)
	if err != nil {
		return "", err
	}
	return stored.Message, nil
}
