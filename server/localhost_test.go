package server_test

import (
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/galley-cms/galley/server"
)

func TestAnOwnHostIsNewEachTimeAndIsNeverAdvertised(t *testing.T) {
	for _, shared := range []string{"127.0.0.1:4747", "localhost:4747", "[::1]:4747", "localhost"} {
		own := server.NewOwnHost(shared)
		if own == server.NewOwnHost(shared) || !strings.Contains(own, ".localhost") {
			t.Errorf("%s gets %q", shared, own)
		}
		if got := server.BaseURL("", &http.Request{Host: own}); got != "http://"+shared {
			t.Errorf("%s is advertised as %s", own, got)
		}
		if again := server.NewOwnHost(own); again != "" {
			t.Errorf("%s moves on to %s", own, again)
		}
	}
}

func TestListenLeavesNoOtherProgramThePortOfLocalhost(t *testing.T) {
	listeners, err := server.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	for _, listener := range listeners {
		defer listener.Close()
	}
	address := listeners[0].Addr().String()
	_, port, _ := net.SplitHostPort(address)
	if other, err := net.Listen("tcp", "[::1]:"+port); err == nil {
		other.Close()
		t.Fatal("the port is free on ::1")
	}
	if len(listeners) == 1 {
		t.Skip("this machine has no IPv6")
	}
	listeners[0].Close()
	if _, err := server.Listen(address); err == nil {
		t.Fatal("it listens beside a program on ::1")
	}
}
