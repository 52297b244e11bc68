package doctor

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/go-json-experiment/json"
)

// discoveryPath is where every MCP client that signs in starts, and gives the address that the server goes by.
const discoveryPath = "/.well-known/oauth-authorization-server"

func (e *examination) tryPublicURL(ctx context.Context) {
	if e.PublicURL == "" {
		e.note(Untried, "There is none. Behind a proxy, pass --public-url.")
		return
	}
	u, err := url.Parse(e.PublicURL)
	if err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http") || u.Path != "" || u.RawQuery != "" {
		e.note(Fault, "%s must be a scheme and a host alone, like https://cms.example.com.", e.PublicURL)
		return
	}
	address, _ := netip.ParseAddr(u.Hostname()) // a name is no address
	if u.Scheme == "http" && u.Hostname() != "localhost" && !address.IsLoopback() {
		e.note(Fault, "%s is not https, so tokens travel in the clear and apps refuse to sign in. Put TLS on the proxy.", e.PublicURL)
	}
	if !e.IsServed {
		e.note(Untried, "No server runs, so nothing can answer at %s.", e.PublicURL)
		return
	}
	issuer, err := issuerAt(ctx, e.PublicURL)
	switch {
	case err != nil:
		e.note(Fault, "%s does not lead to this server (%v). Have the proxy pass on every path, /.well-known included.", e.PublicURL, err)
	case issuer != e.PublicURL:
		e.note(Fault, "%s leads to another server, which calls itself %q. Correct the proxy, or --public-url.", e.PublicURL, issuer)
	default:
		e.note(Sound, "%s leads to a server of that name.", e.PublicURL)
	}
}

func issuerAt(ctx context.Context, base string) (string, error) {
	const maxBytes = 64 << 10
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+discoveryPath, nil)
	if err != nil {
		return "", err
	}
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	reply, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answers %s", discoveryPath, reply.Status)
	}
	var metadata struct {
		Issuer string `json:"issuer"`
	}
	if json.UnmarshalRead(io.LimitReader(reply.Body, maxBytes), &metadata) != nil {
		return "", fmt.Errorf("%s is not Galley's", discoveryPath)
	}
	return metadata.Issuer, nil
}
