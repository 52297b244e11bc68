package snapshot

import (
	"errors"
	"fmt"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
)

// Problem is a file that cannot be read. It is reported and never overwritten.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
}

// ProblemIn describes the error that reading a file gave; nil for none.
func ProblemIn(path string, err error) *Problem {
	if err == nil {
		return nil
	}
	if syntax, is := errors.AsType[*codec.SyntaxError](err); is {
		return &Problem{path, syntax.Line, syntax.Reason}
	}
	return &Problem{Path: path, Message: err.Error()}
}

func (p *Problem) String() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

// Fault is the error for a call that needs the file; nil if p is.
func (p *Problem) Fault() error {
	if p == nil {
		return nil
	}
	return fault.New(fault.InvalidFile, "%s. A person has to correct the file in the repository; Galley will not overwrite it.", p).With(p)
}

// Text returns the content of a revision, or "" if it is none or a removal.
func Text(state *history.State, r *history.Revision) (string, error) {
	if !r.Exists() {
		return "", nil
	}
	return state.Text(r)
}

// shelved is Text for a revision that exists, whose string need not stay in memory.
func shelved(state *history.State, r *history.Revision) (codec.Text, error) {
	text, again, err := state.ReloadableText(r)
	return codec.Shelve(text, again), err
}

// Decode reads a revision of one of Galley's own YAML files into a struct.
func Decode[T any](state *history.State, r *history.Revision, into *T) *Problem {
	text, err := Text(state, r)
	if err == nil && r.Exists() {
		err = codec.Unmarshal(r.Path, text, into)
	}
	if err != nil {
		return ProblemIn(r.Path, err)
	}
	return nil
}

// LastGood decodes the newest revision of a file that passes check, so that a
// slip in a definition takes nothing away. The problem is that of r itself.
func LastGood[T any](state *history.State, r *history.Revision, check func(*T) error) (found *T, problem *Problem) {
	for at := r; at.Exists(); at = at.Before {
		found = new(T)
		trouble := Decode(state, at, found)
		if trouble == nil {
			trouble = ProblemIn(at.Path, check(found))
		}
		if trouble == nil {
			return found, problem
		}
		if at == r {
			problem = trouble
		}
	}
	return nil, problem
}

// Born returns the time of a file's first commit, across renames.
func Born(r *history.Revision) time.Time {
	for r.Prior != nil {
		r = r.Prior
	}
	return r.Commit.Time
}
