package adopt

import (
	"errors"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/parallel"
)

func (s *site) read(file string) (*codec.Document, error) {
	_, document, err := s.readSource(file)
	return document, err
}

func (s *site) readSource(file string) (source string, document *codec.Document, err error) {
	source, err = s.files.read(file)
	if err == nil {
		document, err = codec.Parse(file, source)
	}
	return source, document, err
}

func unreadable(file string, err error) Skip {
	if syntax, ok := errors.AsType[*codec.SyntaxError](err); ok {
		return Skip{Path: file, Line: syntax.Line, Reason: syntax.Reason}
	}
	return Skip{Path: file, Reason: err.Error()}
}

// parse reads the files of all groups, on every core.
func (s *site) parse(groups []*group) {
	type job struct {
		group *group
		document
		source string
		err    error
	}
	var jobs []*job
	for _, g := range groups {
		for _, p := range g.pages {
			jobs = append(jobs, &job{group: g, document: document{page: p}})
		}
	}
	parallel.Each(jobs, func(j *job) { j.source, j.Document, j.err = s.readSource(j.file) })
	for _, j := range jobs {
		if j.err != nil {
			s.skipped = append(s.skipped, unreadable(j.file, j.err))
		} else {
			j.group.documents, s.files.pages[j.file] = append(j.group.documents, j.document), j.source
		}
	}
}
