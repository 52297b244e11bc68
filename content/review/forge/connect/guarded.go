package connect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// guarded keeps the promises of forge.Forge that are the same for every kind.
type guarded struct {
	forge.Forge
	kind forge.Kind
}

func (g *guarded) Open(ctx context.Context, p forge.Proposal) (*forge.PullRequest, error) {
	if err := g.fits(p); err != nil {
		return nil, err
	}
	opened, err := g.Forge.Open(ctx, p)
	if wire.Refused(err, http.StatusConflict, http.StatusUnprocessableEntity) {
		if found, _ := g.Find(ctx, p.Source()); found != nil && found.State == forge.Open {
			found.Existed = true
			return found, nil
		}
	}
	return opened, err
}

func (g *guarded) Update(ctx context.Context, number int, p forge.Proposal) error {
	if err := g.fits(p); err != nil {
		return err
	}
	return g.Forge.Update(ctx, number, p)
}

// fits refuses where forges differ, and some would cut without a word.
func (g *guarded) fits(p forge.Proposal) error {
	if strings.TrimSpace(p.Title) != "" && utf8.RuneCountInString(p.Title) <= forge.MaxTitle && len(p.Body) <= g.kind.MaxBody() {
		return nil
	}
	return &forge.RefusedError{
		Status: http.StatusUnprocessableEntity,
		Reason: fmt.Sprintf("a pull request has a title of 1 to %d characters and a body of at most %d bytes", forge.MaxTitle, g.kind.MaxBody()),
	}
}

// Merge reads the request first, which makes each forge check it for conflicts.
func (g *guarded) Merge(ctx context.Context, number int, headSHA string) error {
	if headSHA == "" {
		return errors.New("a merge must name the commit that was reviewed")
	}
	pull, err := g.Get(ctx, number)
	switch {
	case err != nil:
		return err
	case pull.HeadSHA != headSHA:
		return &forge.RefusedError{Status: http.StatusConflict, Reason: "the pull request's head is now " + pull.HeadSHA}
	case pull.State == forge.Merged:
		return nil
	case pull.State == forge.Closed:
		return &forge.RefusedError{Status: http.StatusMethodNotAllowed, Reason: "the pull request is closed"}
	case pull.Mergeable != nil && !*pull.Mergeable:
		return &forge.RefusedError{Status: http.StatusMethodNotAllowed, Reason: "the pull request conflicts with its base branch"}
	}
	return g.Forge.Merge(ctx, number, headSHA)
}

func (g *guarded) Close(ctx context.Context, number int) error {
	pull, err := g.Get(ctx, number)
	if err != nil || pull.State != forge.Open {
		return err
	}
	return g.Forge.Close(ctx, number)
}

func (g *guarded) VerifyWebhook(header http.Header, body []byte, secret string) error {
	if secret == "" {
		return forge.ErrWebhook
	}
	return g.Forge.VerifyWebhook(header, body, secret)
}
