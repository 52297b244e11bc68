package publishing

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
)

// Command is what the site's owner asks of its keys. The zero Command lists them.
type Command struct {
	Rotate bool `json:"rotate,omitzero"`
	// Revoke is a key's id.
	Revoke      string `json:"revoke,omitzero"`
	ReplaceRoot bool   `json:"replaceRoot,omitzero"`
	// Resign signs everything again with the key that is current after the rest.
	Resign bool `json:"resign,omitzero"`
}

// Outcome is the keys after a Command.
type Outcome struct {
	Listing  `json:",embed"`
	Resigned Resigned `json:"resigned,omitzero"`
}

// Run carries a command out, as one commit.
func (k *Keyring) Run(ctx context.Context, site *core.Site, caller *access.Caller, command Command) (outcome Outcome, err error) {
	live, subject := site.Live().State, "Sign everything with the current key"
	if err := site.RequireWriter(); err != nil && command != (Command{}) {
		return outcome, err
	}
	var signer *Signer
	switch {
	case command.ReplaceRoot:
		subject = "Replace the root key"
		signer, err = k.ReplaceRoot(live, site.Now())
	case command.Revoke != "":
		subject = "Revoke the signing key " + command.Revoke
		signer, err = k.Revoke(live, site.Now(), command.Revoke)
	case command.Rotate:
		subject = "Rotate the signing key"
		signer, err = k.Rotate(live, site.Now())
	case command.Resign:
		signer, err = k.Signer(live, site.Now())
	default:
		outcome.Listing, err = k.List(live)
		return outcome, err
	}
	if err != nil {
		return outcome, err
	}
	outcome, _, err = core.Write(ctx, site, core.Request{Caller: caller, Tool: "keys"}, func(tx *core.Tx) (core.Reply[Outcome], error) {
		tx.Describe(subject)
		resigned, err := command.apply(tx, signer)
		return func(v *core.View) (Outcome, error) {
			listing, err := k.List(v.State)
			return Outcome{listing, resigned}, err
		}, err
	})
	return outcome, err
}

func (c Command) apply(tx *core.Tx, signer *Signer) (Resigned, error) {
	signing, err := signer.Begin(tx.State, tx)
	if err == nil && c.ReplaceRoot && !c.Resign { // void now, and in the way of every build
		err = tx.Remove(indexPath)
	}
	if err != nil || !c.Resign {
		return Resigned{}, err
	}
	old := &signer.Trust
	if root := rootOf(tx.State); root != "" && root != idOf(signer.secrets.RootPublic) {
		old, err = ReadTrust(tx.State, nil)
		if err != nil {
			return Resigned{}, fault.New(fault.TreeUnverifiable, "The old list of keys cannot be verified (%v). Replace the root without --resign, then publish and build again.", err)
		}
	}
	return signing.Resign(old)
}
