package console

import "github.com/galley-cms/galley/content/review/remote"

// troubleAdvice says in plain words what each trouble means, and what to do.
var troubleAdvice = map[remote.Kind]string{
	remote.Unreachable: "The remote cannot be reached. Nothing is lost, and Galley keeps trying. If it lasts, check the network and the credentials.",
	remote.Rejected:    "The remote refused a push.",
	remote.Rewritten:   "This site and the remote no longer share their history, so nothing is pushed until someone settles that with Git.",
	remote.Conflict:    "This site and the remote have changed the same thing. Someone has to merge the two with Git.",
	remote.Waiting:     "Unfinished work in the site's folder keeps the remote's commits out. Commit it, or discard it.",
	remote.Public:      "Anyone can read the remote, and a push would take drafts along, so nothing is pushed.",
	remote.Unsigned:    "The remote takes only signed commits, and Galley has no key to sign with.",
	remote.ForgeFailed: "The forge did not answer as it should, so pull requests may be out of date. If it lasts, renew its token.",
	remote.TooNew:      "The remote holds a site that a newer Galley wrote. Upgrade this server.",
}

// syncPage is how the site stands with its remote.
type syncPage struct{ remote.Standing }

// Advice explains a trouble.
func (syncPage) Advice(kind remote.Kind) string {
	if advice, isKnown := troubleAdvice[kind]; isKnown {
		return advice
	}
	return "The site could not get in step with the remote. Galley keeps trying."
}

func showSync(v *request) error {
	state, err := call[remote.Standing](v.client, remote.StandingTool, none{})
	if err != nil {
		return err
	}
	return v.render("sync", "Sync", syncPage{state})
}
