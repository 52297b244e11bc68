package mcp_test

import (
	"bytes"
	"io"
	"log/slog"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
)

var quiet = mcp.Options{Logger: slog.New(slog.DiscardHandler)}

func connectStdio(t *testing.T, version string) *sdk.ClientSession {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error)
	go func() {
		served <- mcp.ServeStdio(t.Context(), toys.For(access.Owner("pat", true)), serverIn, serverOut, quiet)
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&sdk.IOTransport{Reader: clientIn, Writer: clientOut}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = session.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return session
}

func TestOfficialClientOverStdio(t *testing.T) {
	for _, version := range []string{"2026-07-28", "2025-11-25"} {
		t.Run(version, func(t *testing.T) {
			session := connectStdio(t, version)
			if hello := session.InitializeResult(); hello.ProtocolVersion != version || hello.Instructions != "Play." {
				t.Errorf("greeted with %+v", hello)
			}
			list, err := session.ListTools(t.Context(), nil)
			if err != nil || len(list.Tools) != 2 || list.Tools[0].Name != "note_save" {
				t.Fatalf("listed %+v, %v", list, err)
			}
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "note_save", Arguments: map[string]any{"id": "é"}})
			if err != nil || result.Content[0].(*sdk.TextContent).Text != `{"id":"é"}` {
				t.Errorf("saved %+v, %v", result, err)
			}
			result, err = session.CallTool(t.Context(), &sdk.CallToolParams{Name: "note_save"})
			if err != nil || !result.IsError || result.Meta["code"] != "VALIDATION_ERROR" {
				t.Errorf("without arguments: %+v, %v", result, err)
			}
		})
	}
}

func TestCallsPipedInAreAnsweredAfterTheInputEnds(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"note_save","arguments":{"id":"a"}}}`
	const want = `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"{\"id\":\"a\"}"}]}}` + "\n"
	var out bytes.Buffer
	err := mcp.ServeStdio(t.Context(), toys.For(access.Owner("pat", true)), strings.NewReader(call), &out, quiet)
	if err != nil || out.String() != want {
		t.Errorf("got %s, %v", &out, err)
	}
}
