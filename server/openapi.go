package server

import (
	"net/http"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/openapi"
)

func (s *Server) mountOpenAPI() {
	document := sync.OnceValues(s.describeAPI)
	s.mount(Route{
		Method: http.MethodGet, Path: apiBase + "/openapi.json", Public: true,
		Handle: func(w http.ResponseWriter, _ *http.Request, _ *access.Caller) error {
			body, err := document()
			if err == nil {
				send(w, http.StatusOK, body)
			}
			return err
		},
	})
}

func (s *Server) describeAPI() ([]byte, error) {
	document := openapi.New(s.options.Version, strings.TrimSuffix(s.options.PublicURL, "/")+apiBase)
	for _, tool := range s.options.Catalogue.Tools() {
		for _, route := range tool.AllRoutes() {
			document.Add(tool, route)
		}
	}
	return json.Marshal(document, json.Deterministic(true))
}
