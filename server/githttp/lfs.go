package githttp

import (
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/excerpt"
	"github.com/galley-cms/galley/repo/odb"
)

// largeFiles are the LFS files of the commit that was last asked about.
type largeFiles struct {
	sync.Mutex
	head odb.Hash
	byID map[string]excerpt.Large
}

func (s *Server) largeFiles(r *http.Request) (map[string]excerpt.Large, error) {
	s.large.Lock()
	defer s.large.Unlock()
	live := s.Site.Live().State
	if s.large.head == live.Head() {
		return s.large.byID, nil
	}
	err := s.withExcerpt(r, live, func(e *excerpt.Excerpt) error {
		files, err := e.LargeFiles(r.Context())
		if err != nil {
			return err
		}
		s.large.head, s.large.byID = live.Head(), map[string]excerpt.Large{}
		for _, file := range files {
			s.large.byID[file.ID] = file
		}
		return nil
	})
	return s.large.byID, err
}

// batch is both the request and the reply of the LFS batch API.
type batch struct {
	Operation string        `json:"operation,omitzero"`
	Objects   []batchObject `json:"objects"`
}

type batchObject struct {
	ID      string          `json:"oid"`
	Size    int64           `json:"size"`
	Actions map[string]link `json:"actions,omitzero"`
	Error   *objectError    `json:"error,omitzero"`
}

type link struct {
	Href   string            `json:"href"`
	Header map[string]string `json:"header"`
}

type objectError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

const noLargeFile = "The site does not have this file."

func (s *Server) listLarge(w http.ResponseWriter, r *http.Request) error {
	var asked, reply batch
	if json.UnmarshalRead(r.Body, &asked) != nil {
		return errMalformed
	}
	if asked.Operation != "download" {
		return fault.New(fault.InsufficientPermissions, "This address is for downloads only.")
	}
	files, err := s.largeFiles(r)
	if err != nil {
		return err
	}
	for _, wanted := range asked.Objects {
		object := batchObject{ID: wanted.ID, Size: wanted.Size}
		if _, has := files[object.ID]; has {
			object.Actions = map[string]link{"download": {s.URL() + Path + "/info/lfs/objects/" + object.ID, map[string]string{"Authorization": r.Header.Get("Authorization")}}}
		} else {
			object.Error = &objectError{http.StatusNotFound, noLargeFile}
		}
		reply.Objects = append(reply.Objects, object)
	}
	w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
	return json.MarshalWrite(w, reply)
}

func (s *Server) sendLarge(w http.ResponseWriter, r *http.Request) error {
	files, err := s.largeFiles(r)
	if err != nil {
		return err
	}
	file, has := files[r.PathValue("id")]
	if !has {
		return fault.New(fault.NotFound, noLargeFile)
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeFile(w, r, file.Path)
	return nil
}
