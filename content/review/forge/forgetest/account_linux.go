package forgetest

import (
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// account is who Gitea runs as. It refuses root, which is who runs the tests in many containers.
type account struct {
	name     string
	uid, gid int
}

func unprivileged() (account, error) {
	who, err := user.Current()
	if os.Getuid() == 0 {
		who, err = user.Lookup("nobody")
	}
	if err != nil {
		return account{}, err
	}
	uid, _ := strconv.Atoi(who.Uid)
	gid, _ := strconv.Atoi(who.Gid)
	return account{who.Username, uid, gid}, nil
}

func (a account) own(path string) error { return os.Chown(path, a.uid, -1) }

// runs also ends the command if the tests crash or time out.
func (a account) runs(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if a.uid != os.Getuid() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
	}
}
