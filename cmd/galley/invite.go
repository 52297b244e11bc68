package main

import (
	"io"
	"os"

	"github.com/mattn/go-isatty"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gitdir"
)

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && isatty.IsTerminal(file.Fd())
}

// inviteOwner shows how to sign in to a site where nobody has yet. The account
// has the local owner's name, and so the same entries and changes. A link is
// made only for a terminal, since other output ends up in logs.
func (s *serving) inviteOwner(store *accounts.Store) error {
	if s.review.Remote.Follow != "" {
		return nil
	}
	dir, err := gitdir.Find(s.dir)
	if err != nil {
		return err
	}
	owner, people := access.Owner(repo.Person(dir).Name, true), store.ListPeople()
	var link accounts.Link
	switch waiting := len(people) == 1 && people[0].ID == owner.ID && people[0].SignedInAt.IsZero(); {
	case len(people) == 0 && !isTerminal(s.out):
		return printf(s.out, "\nFor a link that signs you in to the console:\n\n  galley -C %q user add %s --role admin\n", s.dir, owner.Name)
	case len(people) == 0:
		link, err = store.Invite(accounts.Invitation{Name: owner.Name, Role: access.Admin})
	case waiting && isTerminal(s.out):
		link, err = store.NewLink(owner.Name)
	default:
		return nil
	}
	if fault.Is(err, fault.Conflict) { // an agent has the name, or the owner is disabled
		return nil
	} else if err != nil {
		return err
	}
	return printf(s.out, "\nSign in to the console as %s; the link works once:\n\n  %s\n", link.Name, link.URL(s.url()))
}
