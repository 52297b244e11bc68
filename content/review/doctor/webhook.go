package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/review/forge"
)

func (e *examination) tryWebhook(ctx context.Context) {
	if e.HasWebhookSecret && e.connection != nil && !e.Remote.Forge.HasCredentials() {
		e.note(Fault, "GALLEY_WEBHOOK_SECRET needs the forge's credentials too. Set GALLEY_FORGE_TOKEN, or unset the secret.")
		return
	}
	if e.RefusedDelivery {
		e.note(Fault, "The last delivery was not made with this site's secret. Give the forge's webhook the value of GALLEY_WEBHOOK_SECRET.")
	}
	if e.forge() == nil {
		e.note(Untried, "Only a forge sends one.")
		return
	}
	hooks, err := e.forge().Webhooks(ctx)
	if _, isRefused := errors.AsType[*forge.RefusedError](err); isRefused {
		e.note(Untried, "The forge lists webhooks only for a repository's administrators.")
		return
	} else if err != nil {
		e.note(Untried, "The forge did not answer: %v.", err)
		return
	}
	hooks = slices.DeleteFunc(hooks, func(hook forge.Webhook) bool { return !strings.Contains(hook.URL, e.WebhookPath) })
	want := e.PublicURL + e.WebhookPath
	// Without a public URL, the forge may reach the server by any name.
	own := slices.IndexFunc(hooks, func(hook forge.Webhook) bool { return e.PublicURL == "" || strings.EqualFold(hook.URL, want) })
	switch {
	case own >= 0:
		e.judgeWebhook(hooks[own])
	case !e.HasWebhookSecret: // any others are a replica's
		e.note(Sound, "There is none, so merges are noticed at the next fetch.")
	case len(hooks) > 0:
		e.note(Fault, "The forge sends it to %s. Change that to %s.", hooks[0].URL, want)
	default:
		e.note(Fault, "GALLEY_WEBHOOK_SECRET is set, but the repository has no webhook to %s. Add one, for pushes and pull requests.", want)
	}
}

func (e *examination) judgeWebhook(hook forge.Webhook) {
	switch {
	case !e.HasWebhookSecret && hook.Active:
		e.note(Fault, "The forge sends one to %s, but Galley has no secret and refuses it. Set GALLEY_WEBHOOK_SECRET.", hook.URL)
	case !e.HasWebhookSecret:
		e.note(Sound, "It is turned off, so merges are noticed at the next fetch.")
	case !hook.Active:
		e.note(Fault, "The one to %s is turned off. Turn it on.", hook.URL)
	case !hook.Pushes || (!hook.PullRequests && e.writes()):
		e.note(Fault, "The one to %s lacks events. Have it send pushes and pull requests.", hook.URL)
	case hook.Failure != "" && !e.RefusedDelivery:
		e.note(Fault, "The last delivery to %s failed (%s). Check its secret, and that the forge can reach that address.", hook.URL, hook.Failure)
	default:
		e.note(Sound, "The forge sends it to %s.", hook.URL)
	}
}
