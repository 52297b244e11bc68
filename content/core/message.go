package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/repo/history"
)

const (
	// noReply ends the addresses that Galley gives authors, which start with their id.
	noReply = "@noreply.invalid"
	// maxSubject is the length of a subject, in characters.
	maxSubject = 100
	// maxListed is how many steps of one write its commit lists.
	maxListed = 50
)

var committer = history.Identity{Name: "Galley", Email: "galley" + noReply}

// IdentityOf is how a caller appears in commits.
func IdentityOf(caller *access.Caller) history.Identity {
	name := strings.TrimSpace(withoutAngles.Replace(caller.DisplayName))
	return history.Identity{Name: cmp.Or(name, caller.Name), Email: cmp.Or(caller.ShownEmail, caller.ID+noReply)}
}

// AuthorID returns the principal that a commit's author stands for. Someone who
// commits with Git, or shows their address, gets an id that does not give that away.
func AuthorID(author history.Identity) string {
	if id, isOurs := strings.CutSuffix(author.Email, noReply); isOurs && len(id) == len(access.DeriveID()) {
		return id
	}
	return access.DeriveID("git", strings.ToLower(author.Email))
}

// note gives the commit the caller's message, or else Galley's account of the
// write, as its subject.
func (tx *Tx) note(request Request) history.Note {
	var paragraphs []string
	steps := tx.subjects
	if message := strings.TrimSpace(request.Message); message != "" {
		subject, body, _ := strings.Cut(message, "\n")
		paragraphs = append(paragraphs, SubjectLine(subject))
		body = strings.Trim(inert.Text(body), "\n")
		if body != "" {
			paragraphs = append(paragraphs, Indented(body))
		}
	} else if len(steps) > 1 {
		paragraphs = append(paragraphs, SubjectLine(fmt.Sprintf("%s, and %d more", steps[0], len(steps)-1)))
	}
	lines := FirstOf(steps, maxListed)
	for i, line := range lines {
		lines[i] = SubjectLine(line)
	}
	note := tx.Site.Note(tx.Caller, request.Tool, append(paragraphs, strings.Join(lines, "\n"))...)
	note.Time = tx.Now
	return note
}

// Steps returns what the write behind a commit said that it did, given the
// commit's message. It returns nil for a commit that Galley did not make.
func Steps(message string) []string {
	account, _, isOurs := strings.Cut(message, "\n\nGalley-Tool: ")
	if !isOurs {
		return nil
	}
	paragraphs := strings.Split(account, "\n\n")
	return strings.Split(paragraphs[len(paragraphs)-1], "\n")
}

// SubjectLine makes any text fit to be the subject of a commit.
func SubjectLine(text string) string { return inert.Line(text, maxSubject) }

// FirstOf returns a copy of the first texts, and after them one that counts the rest, if there is any.
func FirstOf(texts []string, limit int) []string {
	if len(texts) <= limit {
		return slices.Clone(texts)
	}
	return append(slices.Clone(texts[:limit]), fmt.Sprintf("and %d more", len(texts)-limit))
}

// Some is FirstOf on one line.
func Some(texts []string, limit int) string {
	first := FirstOf(texts, limit)
	if len(first) > limit {
		return strings.Join(first[:limit], ", ") + " " + first[limit]
	}
	return strings.Join(first, ", ")
}

// Indented sets a user's lines in from the margin, where Git reads no trailer or patch.
func Indented(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }

// withoutAngles drops what would end the name in a commit's author line.
var withoutAngles = strings.NewReplacer("<", "", ">", "")
