package adopt

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/galley-cms/galley/content/format/codec"
)

func (s *site) read(file string) (*codec.Document, error) {
	source, err := s.files.read(file)
	if err != nil {
		return nil, err
	}
	return codec.Parse(file, string(source))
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
		group    *group
		file     string
		document *codec.Document
		err      error
	}
	var jobs []job
	for _, g := range groups {
		for _, file := range g.files {
			jobs = append(jobs, job{group: g, file: file})
		}
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := taken.Add(1); n <= int64(len(jobs)); n = taken.Add(1) {
				j := &jobs[n-1]
				j.document, j.err = s.read(j.file)
			}
		})
	}
	workers.Wait()
	for _, j := range jobs {
		if j.err != nil {
			s.skipped = append(s.skipped, unreadable(j.file, j.err))
		} else {
			j.group.documents = append(j.group.documents, document{j.file, j.document})
		}
	}
}
