package rig

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

// exchange times a request to its last byte, and fails unless it succeeds.
func exchange(client *http.Client, request *http.Request) (Reply, error) {
	start := time.Now()
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %.1000s", request.Method, request.URL.Path, response.Status, body)
	}
	return Reply{body, time.Since(start)}, err
}

// ask sends a request with a token to the running server, and decodes the reply.
func (s *Site) ask(token, method, path string, body io.Reader, into any) (time.Duration, error) {
	request, err := http.NewRequestWithContext(s.ctx, method, s.URL()+path, body)
	if err != nil {
		return 0, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	reply, err := exchange(s.server.client, request)
	if err != nil {
		return 0, err
	}
	return reply.Took, json.Unmarshal(reply.Body, into, jsontext.AllowDuplicateNames(true))
}

// API makes a request below /api, and returns the data in its envelope.
func (s *Site) API(token, method, path string, body io.Reader) (Reply, error) {
	var envelope struct {
		Data jsontext.Value `json:"data"`
	}
	took, err := s.ask(token, method, "/api"+path, body, &envelope)
	return Reply{envelope.Data, took}, err
}

// REST calls a tool on its own route.
func (s *Site) REST(tool *mcp.Tool, arguments tour.M) (Reply, error) {
	route := tour.RouteFor(tool, arguments)
	path, body := tour.Request(route, arguments)
	return s.API(s.Token, route.Method, path, tour.Body(body))
}

// MCP calls a tool over MCP. It is safe on any goroutine.
func (s *Site) MCP(tool string, arguments tour.M) (Reply, error) {
	var answer struct {
		Result struct {
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
			IsError bool `json:"isError"`
		} `json:"result"`
		Error jsontext.Value `json:"error"`
	}
	sent, err := json.Marshal(arguments)
	if err != nil {
		return Reply{}, err
	}
	call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, sent)
	took, err := s.ask(s.Token, http.MethodPost, "/mcp", strings.NewReader(call), &answer)
	switch {
	case err != nil:
		return Reply{}, err
	case len(answer.Result.Content) == 0:
		return Reply{}, fmt.Errorf("%s gave no result: %s", tool, answer.Error)
	case answer.Result.IsError:
		return Reply{}, fmt.Errorf("%s: %s", tool, answer.Result.Content[0].Text)
	}
	return Reply{[]byte(answer.Result.Content[0].Text), took}, nil
}

// Call runs galley call.
func (s *Site) Call(tool string, arguments tour.M) (Reply, error) {
	cmd := s.command(s.galley, s.Dir, "call", tool, "-")
	cmd.Stdin = tour.Body(arguments)
	return run(cmd)
}
