package remote

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/transport"
)

// callPatience bounds one call to a forge.
const callPatience = 30 * time.Second

// checkRules learns the remote's rules, and returns why nothing may be pushed, if so.
func (r *round) checkRules(ctx context.Context) error {
	if !r.checked || r.sweeps {
		// While the forge does not answer, what it said last holds.
		if err := r.readRules(ctx); !r.checked && err != nil {
			return err
		} else if r.ok(err) {
			r.checked = true
		}
	}
	if r.unsigned {
		r.ok(troubled(Unsigned, "%s takes only signed commits. Give Galley a key with `git config galley.signingKey FILE`, and restart it.", r.site.Branch))
	}
	if r.isPublic && !r.options.AllowPublic {
		return troubled(Public, "Anyone can read the remote, and a push takes drafts, trash, documents and buckets along. Nothing is pushed unless you pass --allow-public.")
	}
	return nil
}

func (r *round) readRules(ctx context.Context) error {
	var found forge.Repository
	if r.forge != nil {
		err := r.ask(ctx, func(ctx context.Context) (err error) {
			found, err = r.forge.Repository(ctx, r.site.Branch)
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, address := range r.unvouched {
		if !found.Public && !r.options.AllowPublic {
			var err error
			found.Public, err = anyoneCanRead(ctx, address)
			if err != nil {
				return troubled(Unreachable, "Cannot tell whether anyone can read the remote: %v", err)
			}
		}
	}
	r.isPublic, r.unsigned = found.Public, found.RequiresSignatures && !r.site.Signs()
	return r.remember(func(m *Memo) { m.Rules.Protected = found.Protected || r.mustMirror() })
}

// anyoneCanRead asks for a repository over HTTP without credentials. A folder
// is private, and so is an SSH host that serves no web pages.
func anyoneCanRead(ctx context.Context, address string) (bool, error) {
	at, err := forge.Locate(address)
	url, isHTTP := at.Origin+"/"+at.Path+".git", strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
	switch {
	case strings.HasPrefix(address, "git://"):
		return true, nil
	case isHTTP:
		url = strings.TrimSuffix(transport.Redact(address), "/")
	case err != nil:
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, callPatience/3)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/info/refs?service=git-upload-pack", nil)
	if err != nil {
		return false, err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		if !isHTTP && at.Kind == "" {
			return false, nil
		}
		return false, err
	}
	defer reply.Body.Close()
	if reply.StatusCode >= http.StatusInternalServerError || reply.StatusCode == http.StatusTooManyRequests {
		return false, troubled(Unreachable, "it answers %s", reply.Status)
	}
	return reply.StatusCode == http.StatusOK && !strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html"), nil // which is a sign-in page
}
