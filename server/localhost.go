package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// ownHostPrefixes has the hosts that all programs of a machine share. A name that is made to stand for one begins
// with its prefix, so that the server can tell which address an OAuth client or provider knows it by.
var ownHostPrefixes = map[string]string{"127.0.0.1": "galley-", "localhost": "galleyl-", "::1": "galley6-"}

// KnowsLocalhost reports whether a client takes every name that ends in .localhost for its own machine.
// Chrome, its relatives and Firefox do. Others may ask a name server.
func KnowsLocalhost(r *http.Request) bool {
	return strings.Contains(r.UserAgent(), "Chrome/") || strings.Contains(r.UserAgent(), "Firefox/")
}

// NewOwnHost returns a host and port that lead where a shared one does, and that nobody can guess.
// It returns "" if host is not shared.
func NewOwnHost(host string) string {
	shared := url.URL{Host: host}
	prefix, isShared := ownHostPrefixes[shared.Hostname()]
	if !isShared {
		return ""
	}
	return withPort(prefix+strings.ToLower(rand.Text())+".localhost", shared.Port())
}

// sharedHost undoes NewOwnHost, and returns any other host as it is.
func sharedHost(host string) string {
	own := url.URL{Host: host}
	for shared, prefix := range ownHostPrefixes {
		if strings.HasPrefix(host, prefix) && strings.HasSuffix(own.Hostname(), ".localhost") {
			return withPort(shared, own.Port())
		}
	}
	return host
}

func withPort(name, port string) string { return strings.TrimSuffix(net.JoinHostPort(name, port), ":") }

var errTwinTaken = errors.New("another program listens there, and browsers would send it what is meant for this one")

// Listen opens an address, which the first listener has. With 127.0.0.1 it takes the same port of ::1, and the other
// way round, since a browser tries both for a name in .localhost.
func Listen(address string) (listeners []net.Listener, err error) {
	const triesForAFreePort = 10
	for range triesForAFreePort {
		listeners, err = listenWithTwin(address)
		if !errors.Is(err, errTwinTaken) || !strings.HasSuffix(address, ":0") {
			break
		}
	}
	return listeners, err
}

func listenWithTwin(address string) ([]net.Listener, error) {
	first, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	at := first.Addr().(*net.TCPAddr)
	twin := map[string]string{"127.0.0.1": "::1", "::1": "127.0.0.1"}[at.IP.String()]
	if twin == "" || !canListenOn(twin) {
		return []net.Listener{first}, nil
	}
	twin = net.JoinHostPort(twin, strconv.Itoa(at.Port))
	second, err := net.Listen("tcp", twin)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("listen tcp %s: %w", twin, errTwinTaken), first.Close())
	}
	return []net.Listener{first, second}, nil
}

func canListenOn(ip string) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort(ip, "0"))
	return err == nil && listener.Close() == nil
}
