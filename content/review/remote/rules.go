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
		err := r.readRules(ctx)
		if err != nil && !r.checked && !r.mayGoOnUnread(ctx) {
			return err
		}
		// While the forge does not answer, what it said last holds.
		r.ok(err)
		r.checked = true
		r.ok(r.learnAddress(ctx))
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
	visibility := ""
	if r.forge != nil {
		var err error
		found, err = answerTo(ctx, r, r.forge.Repository, r.site.Branch)
		if err != nil {
			return err
		}
		visibility = private
		if found.Public {
			visibility = public
		}
	}
	if !found.Public && !r.options.AllowPublic {
		var err error
		found.Public, err = anyIsPublic(ctx, r.unvouched)
		if err != nil {
			return troubled(Unreachable, "Cannot tell whether anyone can read the remote: %v", err)
		}
	}
	r.isPublic, r.unsigned = found.Public, found.RequiresSignatures && !r.site.Signs()
	return r.remember(func(m *Memo) {
		m.Rules.Protected = found.Protected || r.mustMirror()
		m.Visibility = visibility
	})
}

// learnAddress asks once for the address of Galley's account. A token that may not tell leaves commits without one.
func (r *round) learnAddress(ctx context.Context) error {
	if r.forge == nil || r.knowsAccount {
		return nil
	}
	var account forge.Account
	err := r.ask(ctx, func(ctx context.Context) (err error) {
		account, err = r.forge.Account(ctx)
		if isRefusal(err) {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	r.knowsAccount = true
	return r.remember(func(m *Memo) { m.Address = account.Email })
}

// mayGoOnUnread lets pushes go on after a restart while the forge's API does not answer.
// It must have answered before. A repository that it called private must still refuse a stranger over Git.
func (r *round) mayGoOnUnread(ctx context.Context) bool {
	if r.forge == nil || r.memo.Visibility == "" {
		return false
	}
	if r.options.AllowPublic || r.memo.Visibility == public {
		return r.options.AllowPublic
	}
	isPublic, err := anyIsPublic(ctx, append([]string{r.address}, r.unvouched...))
	return !isPublic && err == nil
}

func anyIsPublic(ctx context.Context, addresses []string) (bool, error) {
	for _, address := range addresses {
		if isPublic, err := anyoneCanRead(ctx, address); isPublic || err != nil {
			return isPublic, err
		}
	}
	return false, nil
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
