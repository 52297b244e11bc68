package remote

import (
	"context"
	"errors"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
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
		found.Public, err = anyIsPublic(ctx, r.unvouched, r.options.Private)
		if errors.Is(err, ErrReadersUnknown) {
			return troubled(Public, "Nothing is pushed, since Galley cannot tell whether anyone can read the remote: %v.", err)
		} else if err != nil {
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
	isPublic, err := anyIsPublic(ctx, []string{r.address}, true)
	if !isPublic && err == nil {
		isPublic, err = anyIsPublic(ctx, r.unvouched, r.options.Private)
	}
	return !isPublic && err == nil
}
