package control_test

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/control"
)

// bothWays runs a test as the owner, and as a command that forwards to a server.
func bothWays(t *testing.T, test func(t *testing.T, c *control.Client, owner string)) {
	for _, owner := range []string{"pat", "server"} {
		t.Run("owned by "+owner, func(t *testing.T) {
			options := optionsFor(t.TempDir(), "pat")
			options.Direct = true
			if owner == "server" {
				must(t, serve(t.Context(), client(t, optionsFor(options.Dir, owner)), "http://one.example"))
			}
			test(t, client(t, options), owner)
		})
	}
}

func TestCallsRunAsTheCaller(t *testing.T) {
	bothWays(t, func(t *testing.T, c *control.Client, owner string) {
		got, err := c.Call(t.Context(), "who", []byte(`{}`))
		if want := `{"caller":"pat","direct":true,"owner":"` + owner + `"}`; err != nil || string(got) != want {
			t.Errorf("got %s, %v", got, err)
		}
		listing, err := c.List(t.Context())
		if err != nil || listing.Instructions != "Play." || len(listing.Tools) != 4 {
			t.Errorf("listed %+v, %v", listing, err)
		}
	})
}

func TestErrorsArriveIntact(t *testing.T) {
	bothWays(t, func(t *testing.T, c *control.Client, _ string) {
		_, err := c.Call(t.Context(), "refuse", nil)
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok {
			t.Fatal(err)
		}
		if details, _ := json.Marshal(refusal.Details); err.Error() != "[CONFLICT] No." || string(details) != `{"caller":"x","direct":false,"owner":""}` {
			t.Errorf("got %v with %s", err, details)
		}
		if _, err := c.Call(t.Context(), "add", []byte(`{`)); !fault.Is(err, fault.InvalidJSON) {
			t.Errorf("bad JSON: %v", err)
		}
		if _, err := c.Call(t.Context(), "local_who", nil); !fault.Is(err, fault.NotFound) {
			t.Errorf("a local tool through the catalogue: %v", err)
		}
		if _, err := c.Call(t.Context(), "crash", nil); err == nil || !strings.Contains(err.Error(), "boom") {
			t.Errorf("a panic: %v", err)
		}
	})
}

func TestTokens(t *testing.T) {
	bothWays(t, func(t *testing.T, c *control.Client, _ string) {
		issued, err := c.CreateToken(t.Context(), accounts.TokenRequest{Name: "bot", Role: access.Editor})
		must(t, err)
		if tokens, err := c.ListTokens(t.Context()); err != nil || len(tokens) != 1 || tokens[0].ID != issued.ID || issued.Secret == "" {
			t.Errorf("issued %+v, listed %+v, %v", issued, tokens, err)
		}
		must(t, c.RevokeToken(t.Context(), issued.ID))
		if err := c.RevokeToken(t.Context(), issued.ID); !fault.Is(err, fault.NotFound) {
			t.Errorf("revoking twice: %v", err)
		}
		if _, err := c.CreateToken(t.Context(), accounts.TokenRequest{Name: "PAT", Role: access.Editor}); !fault.Is(err, fault.Conflict) {
			t.Errorf("an agent with the owner's name: %v", err)
		}
	})
}

func TestPortNeedsTheSecretFromAPrivateFile(t *testing.T) {
	dir := t.TempDir()
	must(t, serve(t.Context(), client(t, optionsFor(dir, "server")), "http://one.example"))
	path := filepath.Join(dir, "owner.json")
	info, err := os.Stat(path)
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	var address struct{ TCP, Secret string }
	must(t, json.Unmarshal(data, &address, json.MatchCaseInsensitiveNames(true)))
	if info.Mode().Perm() != 0o600 || !strings.HasPrefix(address.TCP, "127.0.0.1:") {
		t.Fatalf("mode %v, address %s", info.Mode(), address.TCP)
	}

	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address.TCP)
	must(t, err)
	_, err = io.WriteString(conn, strings.Repeat("x", len(address.Secret)))
	must(t, errors.Join(err, conn.SetDeadline(time.Now().Add(5*time.Second))))
	if said, err := io.ReadAll(conn); err != nil || len(said) > 0 {
		t.Errorf("the owner did not hang up on a wrong secret: %q, %v", said, err)
	}
	must(t, conn.Close())
}

func TestStdioSessionOutlivesOwners(t *testing.T) {
	dir := t.TempDir()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	agent, served := client(t, optionsFor(dir, "agent")), make(chan error)
	go func() { served <- mcp.ServeStdio(t.Context(), agent, serverIn, serverOut, mcp.Options{}) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	must(t, err)
	wantOwner := func(owner string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "who"})
		must(t, err)
		if got := result.Content[0].(*sdk.TextContent).Text; got != `{"caller":"agent","direct":false,"owner":"`+owner+`"}` {
			t.Errorf("got %s, want the owner %s", got, owner)
		}
	}

	wantOwner("agent")
	server := client(t, optionsFor(dir, "server"))
	must(t, serve(t.Context(), server, "http://one.example"))
	wantOwner("server")
	must(t, server.Close())
	wantOwner("agent")
	must(t, errors.Join(session.Close(), <-served))
}
