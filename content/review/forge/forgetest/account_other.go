//go:build !linux

package forgetest

import (
	"os/exec"
	"os/user"
)

// account is who Gitea runs as.
type account struct{ name string }

func unprivileged() (account, error) {
	who, err := user.Current()
	if err != nil {
		return account{}, err
	}
	return account{who.Username}, nil
}

func (account) own(string) error { return nil }

func (account) runs(*exec.Cmd) {}
