package doctor

import (
	"context"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/remote"
)

// triedAnew are the troubles whose causes have trials of their own, which say more and are up to date.
var triedAnew = []remote.Kind{remote.Unreachable, remote.ForgeFailed, remote.Public, remote.Unsigned}

func (e *examination) tryRemote(ctx context.Context) {
	if !e.Syncs {
		switch forge := e.Remote.Forge; {
		case remote.OriginOf(e.site) == "":
			e.note(Untried, "The site has no remote.")
		case forge.Token != "" || forge.AppID != "":
			e.note(Fault, "The server has credentials for a forge, but opens no pull request. Start it with --sync.")
		default:
			e.note(Untried, "The server runs without --sync, so nothing is fetched or pushed.")
		}
		return
	}
	var err error
	e.connection, err = remote.Connect(ctx, e.site, e.Remote)
	if err != nil {
		e.note(Fault, "Galley cannot connect: %v.", err)
		return
	}
	heads, err := e.connection.Origin.List(ctx)
	if err != nil {
		e.note(Fault, "Git cannot read %s. Check the address, and that the token or SSH key may read it (%v).", e.connection.Address, err)
		return
	}
	head, has := heads[e.site.Branch]
	if !has && len(heads) > 0 {
		e.note(Fault, "The remote has no branch %s. Push it there, or name the right one as branch in .galley/config.yaml.", e.site.Branch)
	} else if has && !e.IsServed && !e.site.Live().State.Contains(head) {
		e.note(Untried, "The remote's %s has commits that this one lacks. Only a fetch can tell whether they fit.", e.site.Branch)
	}
	if e.writes() {
		e.tryPush(ctx)
	}
	for _, trouble := range e.Troubles {
		if !slices.Contains(triedAnew, trouble.Kind) {
			e.note(Fault, "The site is out of step with the remote (%s). %s", trouble.Kind, trouble.Message)
		}
	}
	e.note(Sound, "Git reaches %s.", e.connection.Address)
}

func (e *examination) tryPush(ctx context.Context) {
	if err := e.connection.Offered.TryPush(ctx, core.ChangesFolder+"doctor", e.site.Live().State.Head()); err != nil {
		e.note(Fault, "Git may not push to %s. Give the token or SSH key write access to the repository's contents (%v).",
			e.connection.Offered.Address, err)
	}
	if e.Remote.AllowPublic {
		return
	}
	isPublic, err := e.connection.AnyoneCanRead(ctx)
	if err != nil {
		e.note(Fault, "Galley cannot tell whether anyone can read the remote, so it pushes nothing (%v).", err)
	} else if isPublic {
		e.notePublic()
	}
}

func (e *examination) notePublic() {
	e.note(Fault, "Anyone can read the remote, so nothing is pushed. Make it private, or pass --allow-public if drafts and trash may be seen.")
}
