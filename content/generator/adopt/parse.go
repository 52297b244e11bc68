package adopt

import (
	"errors"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/parallel"
)

func (s *site) read(file string) (*codec.Document, error) {
	source, err := s.files.read(file)
	if err != nil {
		return nil, err
	}
	return codec.Parse(file, source)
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
		err error
	}
	var jobs []*job
	for _, g := range groups {
		for _, p := range g.pages {
			jobs = append(jobs, &job{group: g, document: document{page: p}})
		}
	}
	parallel.Each(jobs, func(j *job) { j.Document, j.err = s.read(j.file) })
	for _, j := range jobs {
		if j.err != nil {
			s.skipped = append(s.skipped, unreadable(j.file, j.err))
		} else {
			j.group.documents, s.files.pages[j.file] = append(j.group.documents, j.document), j.Source()
		}
	}
}
