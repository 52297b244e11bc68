package history

import (
	"testing"

	"github.com/go-git/go-git/v5/plumbing/object"
)

func TestAnAuthorOutlastsASharedAddress(t *testing.T) {
	const shared, message = "bot@example.test", "Edit\n\nGalley-Tool: content_update\n"
	agent, person := Identity{"agent", "01@noreply.invalid"}, Identity{"Ada", "ada@example.test"}
	stored := func(n Note) *object.Commit {
		return &object.Commit{Author: object.Signature{Name: n.Author.Name, Email: n.Author.Email}, Message: n.Message}
	}
	first := Note{Author: agent, Committer: agent, Address: shared, Message: message}.addressed()
	if first.Author.Email != shared || first.Committer.Email != shared || authorOf(stored(first)) != agent {
		t.Errorf("stored as %+v", first)
	}
	if replayed := (Note{Author: agent, Address: shared, Message: first.Message}).addressed(); replayed.Message != first.Message {
		t.Errorf("a replay has the message %q", replayed.Message)
	}
	if own := (Note{Author: person, Address: shared, Message: message}).addressed(); own.Author != person || own.Message != message {
		t.Errorf("a person's is stored as %+v", own)
	}
	if squash := (Note{Author: person, Message: first.Message}); authorOf(stored(squash)) != person {
		t.Errorf("a squash is by %v", authorOf(stored(squash)))
	}
}
