package history

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/object"
)

// Hosts deploy only commits by an address that they know, so many authors may be stored under one.
// A trailer then keeps each author's own, and history goes by that.
const (
	authorTrailer = "\nGalley-Author: "
	// nowhere ends an address that is only an id (RFC 2606).
	nowhere = ".invalid"
)

// addressed returns the note as it is stored. Its message must end with trailers if it has an Address.
func (n Note) addressed() Note {
	if n.Address == "" {
		return n
	}
	if strings.HasSuffix(n.Committer.Email, nowhere) {
		n.Committer.Email = n.Address
	}
	author := n.Author.clean()
	if !strings.HasSuffix(author.Email, nowhere) {
		return n
	}
	trailer := authorTrailer + author.Name + " <" + author.Email + ">\n"
	if !strings.HasSuffix(n.Message, trailer) { // as a commit that is replayed does
		n.Message = strings.TrimSuffix(n.Message, "\n") + trailer
	}
	n.Author.Email = n.Address
	return n
}

// authorOf undoes Note.addressed. A squash has the trailers of other authors, which do not count.
func authorOf(stored *object.Commit) Identity {
	author := Identity{stored.Author.Name, stored.Author.Email}
	at := strings.LastIndex(stored.Message, authorTrailer)
	if at < 0 {
		return author
	}
	line, _, _ := strings.Cut(stored.Message[at+len(authorTrailer):], "\n")
	if email, isTheirs := strings.CutPrefix(line, author.Name+" <"); isTheirs && strings.HasSuffix(email, nowhere+">") {
		author.Email = strings.TrimSuffix(email, ">")
	}
	return author
}
