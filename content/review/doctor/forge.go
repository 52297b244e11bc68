package doctor

import (
	"context"
	"errors"

	"github.com/galley-cms/galley/content/review/forge"
)

const workflowsFolder = ".github/workflows/"

func (e *examination) tryToken(ctx context.Context) {
	if e.forge() == nil {
		e.noteNoToken()
		return
	}
	var err error
	e.repository, err = e.forge().Repository(ctx, e.site.Branch)
	if err == nil && e.writes() {
		e.permissions, err = e.forge().Permissions(ctx, e.site.Branch)
	}
	if err != nil {
		e.noteForgeFailure(err)
		e.connection.Forge = nil
		return
	}
	if e.permissions.Pushing != "" && e.Remote.Fork == "" {
		e.note(Fault, "%s", e.permissions.Pushing)
	}
	for _, lack := range e.permissions.Lacking {
		e.note(Fault, "%s", lack)
	}
	if e.permissions.Workflows != "" && e.hasFilesIn(workflowsFolder) && !e.isProtected() {
		e.note(Fault, "Once a commit made here edits %s, GitHub refuses every push of %s. %s", workflowsFolder, e.site.Branch, e.permissions.Workflows)
	}
	for _, untried := range e.permissions.Untried {
		e.note(Untried, "%s", untried)
	}
	e.note(Sound, "The forge accepts it.")
}

func (e *examination) noteNoToken() {
	if !e.writes() {
		e.note(Untried, "No forge is in use.")
		return
	}
	options := e.Remote.Forge
	options.Remote = e.connection.Address
	if options.ResolvedKind() == "" {
		e.note(Untried, "There is none, so changes are pushed as branches, with no pull requests.")
		return
	}
	e.note(Fault, "There is none, so no pull request is opened. Set GALLEY_FORGE_TOKEN, or pass --github-app.")
}

func (e *examination) noteForgeFailure(err error) {
	if rejected, is := errors.AsType[*forge.CredentialsError](err); is {
		e.note(Fault, "The forge does not accept it (%s). Give Galley one that has not expired or been revoked.", rejected.Reason)
	} else if refused, is := errors.AsType[*forge.RefusedError](err); is {
		e.note(Fault, "The forge does not show it the repository (%s). Give it access, and check --forge and --forge-url.", refused.Reason)
	} else {
		e.note(Fault, "The forge's API does not answer: %v. Try again later, and check --forge-url.", err)
	}
}

func (e *examination) isProtected() bool {
	return e.repository.Protected || e.Remote.Protected || e.Remote.Fork != ""
}

func (e *examination) tryProtection(context.Context) {
	if e.forge() == nil || !e.writes() {
		e.note(Untried, "Only a forge tells the rules of %s.", e.site.Branch)
		return
	}
	if e.repository.Public && !e.Remote.AllowPublic {
		e.notePublic()
	}
	if e.repository.RequiresSignatures && !e.site.Signs() {
		e.note(Fault, "%s takes only signed commits. Give Galley a key with `git config galley.signingKey FILE`.", e.site.Branch)
	}
	if e.permissions.Merging != "" && e.isProtected() && e.Remote.Fork == "" {
		e.note(Fault, "Galley may not merge into %s, so no change merges at its time or from the console. %s", e.site.Branch, e.permissions.Merging)
	}
	if e.isProtected() {
		e.note(Sound, "%s is protected, so every write goes through a pull request.", e.site.Branch)
	} else {
		e.note(Sound, "%s takes Galley's pushes.", e.site.Branch)
	}
}

func (e *examination) tryAuthorship(ctx context.Context) {
	const remedy = "Set one with `git config galley.authorEmail ADDRESS`."
	if chosen := e.site.Dir().Config["galley.authoremail"]; chosen != "" {
		e.note(Sound, "Commits carry %s, from galley.authorEmail.", chosen)
		return
	}
	if e.forge() == nil || !e.writes() {
		e.note(Untried, "Without a forge account, commits carry addresses that no host knows. %s", remedy)
		return
	}
	account, err := e.forge().Account(ctx)
	switch _, isRefused := errors.AsType[*forge.RefusedError](err); {
	case isRefused, err == nil && account.Email == "":
		e.note(Fault, "The token does not tell its account's address, so commits carry one that no host knows, and may not be deployed. "+
			`%s On Gitea, the scope "read:user" also does.`, remedy)
	case err != nil:
		e.note(Untried, "The forge did not answer: %v.", err)
	default:
		e.note(Sound, "Commits carry %s, the address of %s. If your host deploys only its members' commits, that account must be one.",
			account.Email, account.Name)
	}
}
