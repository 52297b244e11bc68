package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/commitsign"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
)

// SignatureIn reads the galley section of Git's configuration, which every
// command sees and no commit can change.
func SignatureIn(settings gitdir.Config, passphrase string) (signature core.Signature, err error) {
	signOffs := map[string]string{} // by principal; "" is everyone
	for key, text := range settings {
		middle, isOurs := strings.CutPrefix(key, "galley.")
		principal, isSignOff := strings.CutSuffix("."+middle, ".signoff")
		if !isOurs || (!isSignOff && middle != "committer") {
			continue
		}
		who, err := mail.ParseAddress(text)
		if err != nil || who.Name == "" {
			return signature, fmt.Errorf("in Git's configuration, %s must be like \"Name <address>\"", key)
		}
		if isSignOff {
			signOffs[strings.ToLower(strings.TrimPrefix(principal, "."))] = who.Name + " <" + who.Address + ">"
		} else {
			signature.Committer = history.Identity{Name: who.Name, Email: who.Address}
		}
	}
	signature.SignOff = func(principal string) string { return cmp.Or(signOffs[strings.ToLower(principal)], signOffs[""]) }
	signature.Address = settings["galley.authoremail"]
	if signature.Address != "" && !plainAddress.MatchString(signature.Address) {
		return signature, errors.New("in Git's configuration, galley.authorEmail must be like name@example.com")
	}
	if settings["galley.signingkey"] == "" {
		return signature, nil
	}
	signature.Sign, err = commitsign.Load(settings.UserFile("galley.signingkey", ""), passphrase)
	if errors.Is(err, commitsign.ErrNeedsPassphrase) {
		err = fmt.Errorf("%w in GALLEY_SIGNING_PASSPHRASE", err)
	}
	if err != nil {
		return signature, fmt.Errorf("galley.signingKey in Git's configuration: %w", err)
	}
	return signature, nil
}

// plainAddress allows more than mail does: the address of an app's bot on GitHub has brackets.
var plainAddress = regexp.MustCompile(`^[^\s<>@]+@[^\s<>@]+$`)
