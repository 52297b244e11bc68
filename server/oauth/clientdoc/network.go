package clientdoc

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"
)

// patience bounds a whole fetch, and dialPatience one of a host's addresses.
const patience, dialPatience = 5 * time.Second, 2 * time.Second

// Network is how documents are reached. The zero value is the real one; tests put their own server behind it.
// Either way, only public addresses are dialled.
type Network struct {
	LookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	// Roots replace the system's certificate authorities.
	Roots *x509.CertPool
}

// client follows no redirect and uses no proxy, since either would choose an address unseen.
func (n Network) client() *http.Client {
	if n.LookUp == nil {
		n.LookUp = net.DefaultResolver.LookupNetIP
	}
	if n.Dial == nil {
		n.Dial = (&net.Dialer{Timeout: dialPatience}).DialContext
	}
	return &http.Client{
		Timeout:       patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: n.dialPublic, TLSClientConfig: &tls.Config{RootCAs: n.Roots},
			TLSHandshakeTimeout: patience, DisableKeepAlives: true, MaxResponseHeaderBytes: 2 * maxBytes,
		},
	}
}

// dialPublic dials the very addresses that it has checked, so a name cannot change its answer in between.
func (n Network) dialPublic(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addresses, err := n.LookUp(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	err = errors.New("the host has no public address")
	for _, candidate := range addresses {
		if !isPublic(candidate) {
			continue
		}
		var conn net.Conn
		conn, err = n.Dial(ctx, network, net.JoinHostPort(candidate.Unmap().String(), port))
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// reserved are the blocks of IANA's special-purpose registries that netip has no test for.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),       // this network
	netip.MustParsePrefix("100.64.0.0/10"),   // shared by a provider's customers
	netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
	netip.MustParsePrefix("192.0.2.0/24"),    // documentation
	netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
	netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
	netip.MustParsePrefix("198.51.100.0/24"), // documentation
	netip.MustParsePrefix("203.0.113.0/24"),  // documentation
	netip.MustParsePrefix("240.0.0.0/4"),     // future use
	netip.MustParsePrefix("2001::/23"),       // protocol assignments, Teredo among them
	netip.MustParsePrefix("2001:db8::/32"),   // documentation
	netip.MustParsePrefix("2002::/16"),       // 6to4, which holds any IPv4 address
	netip.MustParsePrefix("3fff::/20"),       // documentation
}

// globalIPv6 leaves out NAT64 and the other blocks that can stand for an IPv4 address.
var globalIPv6 = netip.MustParsePrefix("2000::/3")

func isPublic(address netip.Addr) bool {
	address = address.Unmap()
	if !address.IsGlobalUnicast() || address.IsPrivate() || (address.Is6() && !globalIPv6.Contains(address)) {
		return false
	}
	return !slices.ContainsFunc(reserved, func(block netip.Prefix) bool { return block.Contains(address) })
}
