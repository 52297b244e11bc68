// Package doctest puts a test's own loopback server in the place of the whole network.
package doctest

import (
	"context"
	"crypto/x509"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/galley-cms/galley/server/oauth/clientdoc"
)

// Origin is a name that the server's certificate is good for.
const Origin = "https://example.com"

// Serve returns a network on which every name seems to have a public address, and every connection leads to handler.
// No packet leaves the machine.
func Serve(t testing.TB, handler http.HandlerFunc) clientdoc.Network {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return clientdoc.Network{
		Roots: roots,
		LookUp: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("2000::1")}, nil
		},
		Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	}
}
