package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	echov4 "github.com/labstack/echo/v4"
	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server"
)

// BenchmarkCall sets Galley's transports beside the same libraries sending a
// constant reply with no authentication, decoding or encoding.
func BenchmarkCall(b *testing.B) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"shelf":"a","id":"1","limit":20}}}`
	for _, count := range []int{1, 25} {
		result := booksOf2KB(count)
		read := func(context.Context, *access.Caller, book) ([]book, error) { return result, nil }
		spec := toy("read", access.ContentRead, access.Subscriber, mcp.Route{Method: "GET", Path: "/books/{shelf}/{id}"})
		galley := start(b, server.Options{Catalogue: mcp.NewCatalogue("", mcp.Declare(spec, read))}, slog.LevelInfo)
		constant := startConstant(b, result)
		for _, c := range []struct {
			name       string
			site       *site
			line, body string
		}{
			{"mcp/galley", galley, "POST /mcp", call},
			{"mcp/constant", constant, "POST /mcp", call},
			{"rest/galley", galley, "GET /api/books/a/1?limit=20", ""},
			{"rest/constant", constant, "GET /api/books/a/1?limit=20", ""},
		} {
			b.Run(fmt.Sprintf("%dKB/%s", 2*count, c.name), func(b *testing.B) {
				hammer(b, func() *http.Request { return c.site.request(galley.editor, c.line, c.body) })
			})
		}
	}
}

func booksOf2KB(count int) []book {
	body := strings.Repeat("Moss grows on the north side of the old wall, where the \"sun\" never gets to.\n\n", 24)
	books := make([]book, count)
	for i := range books {
		books[i] = book{shelf: shelf{"a"}, ID: "1", Data: value.Object{{Key: "title", Value: "Moss"}, {Key: "body", Value: body}}}
	}
	return books
}

func startConstant(b *testing.B, result []book) *site {
	s := &site{TB: b}
	encoded, err := json.Marshal(result)
	s.must(err)
	text := string(encoded)
	protocol := mcpserver.NewMCPServer("constant", "1")
	protocol.AddTool(mcpgo.NewTool("read"), func(context.Context, mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
		return mcpgo.NewToolResultText(text), nil
	})
	router := echov4.New()
	router.POST("/mcp", echov4.WrapHandler(mcpserver.NewStreamableHTTPServer(protocol, mcpserver.WithStateLess(true), mcpserver.WithDisableStreaming(true))))
	router.GET("/api/books/:shelf/:id", func(c echov4.Context) error { return c.JSONBlob(http.StatusOK, encoded) })
	web := httptest.NewServer(router)
	b.Cleanup(web.Close)
	s.url = web.URL
	return s
}

// hammer runs eight clients to a core.
func hammer(b *testing.B, request func() *http.Request) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024}}
	defer client.CloseIdleConnections()
	b.SetParallelism(8)
	b.ReportAllocs()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			reply, err := client.Do(request())
			if err != nil {
				b.Error(err)
				return
			}
			size, err := io.Copy(io.Discard, reply.Body)
			if err := errors.Join(err, reply.Body.Close()); err != nil || size < 1900 {
				b.Errorf("%d bytes, %v", size, err)
				return
			}
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
}
