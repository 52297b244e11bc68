package sandbox

import (
	"os"
	"runtime"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Confines reports whether this system can keep a command from files.
func Confines() bool { return landlockVersion() > 0 }

// ClosesPorts reports whether it can also keep a command from the ports of local services.
func ClosesPorts() bool { return landlockVersion() >= 4 }

func landlockVersion() int {
	version, err := kernel.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
}

// executable names the running program even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// confine limits what the program that this thread executes next can reach.
func confine(l launch) error {
	runtime.LockOSThread()
	// When memory runs out the kernel is to end the build, and not the server. A container may forbid saying so.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	if !Confines() {
		return nil
	}
	own := landlock.RWDirs(l.Writable...).WithResolveUnix()
	if landlockVersion() > 1 { // asking the first version for it would turn all of the rules off
		own = own.WithRefer()
	}
	rules := []landlock.Rule{own, landlock.RWFiles("/dev/null", "/dev/zero", "/dev/full").IgnoreIfMissing()}
	for _, name := range l.Readable {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			rules = append(rules, landlock.RODirs(name).IgnoreIfMissing())
		} else if err == nil {
			rules = append(rules, landlock.ROFiles(name).IgnoreIfMissing())
		}
	}
	ports, err := openPorts(l.Ports, os.Environ())
	if err != nil {
		return err
	}
	for _, port := range ports {
		rules = append(rules, landlock.ConnectTCP(port))
	}
	// Files, ports, local sockets and signals, as far as this kernel knows them.
	config := landlock.Config{
		HandledAccessFS: landlock.V9.HandledAccessFS, HandledAccessNet: kernel.AccessNetConnectTCP, Scoped: landlock.V9.Scoped,
	}
	if err := restrictThread(config.BestEffort(), rules); err != nil {
		return err
	}
	return dropCapabilities()
}

// restrictThread leaves out the other threads, which end with the exec. Each would get its own copy of a rule for every port.
func restrictThread(config landlock.Config, rules []landlock.Rule) error {
	ruleset, flags, err := config.NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return kernel.LandlockRestrictSelf(ruleset, flags)
}

// dropCapabilities leaves root only its access to files, which Landlock limits. Others would read the server's memory.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	kept := held[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
	return unix.Capset(&header, &[]unix.CapUserData{{Effective: kept, Permitted: kept}, {}}[0])
}
