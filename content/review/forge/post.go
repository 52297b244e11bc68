package forge

import "context"

// Commenter writes on pull requests.
type Commenter interface {
	// Comment returns the thread that the comment is in, as [Comment.Thread] gives it.
	// It fails with a *RefusedError if the forge takes no comment on that line, or in that thread.
	Comment(ctx context.Context, number int, p Post) (thread string, err error)
	// Resolve marks a thread as settled or as open. It returns errors.ErrUnsupported where no program can.
	Resolve(ctx context.Context, number int, thread string, resolved bool) error
}

// Post is a comment to be written. Without a Thread or a Line it is about the whole pull request.
type Post struct {
	// Body is Markdown.
	Body   string
	Thread string
	// Line is in the file at Path, as the commit Head has it.
	Path, Head string
	Line       int
	// Resolved is set if the comment resolves or reopens its thread.
	Resolved *bool
}
