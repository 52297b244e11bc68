package sandbox_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/builds/sandbox"
	"github.com/galley-cms/galley/repo/gittest"
)

func shell(dir, script string) sandbox.Command {
	return sandbox.Command{
		Args: []string{"sh", "-c", script}, Dir: dir, Env: []string{"PATH=/usr/bin:/bin"}, Writable: []string{dir},
		Timeout: time.Minute, MaxLogBytes: 4 << 20, MaxDiskBytes: 1 << 20,
	}
}

func needLandlock(t *testing.T) {
	t.Helper()
	if !sandbox.Confines() {
		gittest.Lacks(t, "Landlock", errors.New("the kernel does not offer it"))
	}
}

func TestGivesOutputAndStatus(t *testing.T) {
	log, err := sandbox.Run(t.Context(), shell(t.TempDir(), "echo out; echo err >&2; exit 3"))
	if log != "out\nerr\n" || err == nil || err.Error() != "the command ended with status 3" {
		t.Fatalf("got %q, %v", log, err)
	}
	missing := shell(t.TempDir(), "")
	missing.Args = []string{"no-such-generator"}
	log, err = sandbox.Run(t.Context(), missing)
	if err == nil || !strings.Contains(log, `"no-such-generator": executable file not found`) {
		t.Fatalf("got %q, %v", log, err)
	}
}

func TestReachesOnlyWhatItIsGiven(t *testing.T) {
	needLandlock(t)
	outer := gittest.Dir{T: t, Path: t.TempDir()}
	outer.Write("tools/open", "open", "tools/state/key", "secret", "tools/state/given/file", "given", "other/file", "secret")
	if err := os.Symlink("state", outer.Path+"/tools/link"); err != nil {
		t.Fatal(err)
	}
	for script, isAllowed := range map[string]bool{
		"cat $O/tools/open":                              true,
		"cat $O/tools/state/given/file":                  true,
		"mkdir a b && echo >a/f && ln a/f b/ && ls b":    true,
		"cat $O/tools/state/key":                         false,
		"cat $O/tools/link/key":                          false,
		"cat $O/other/file":                              false,
		"echo >$O/tools/open":                            false,
		"ln $O/tools/state/key here":                     false,
		fmt.Sprintf("cat /proc/%d/environ", os.Getpid()): false,
	} {
		c := shell(t.TempDir(), script)
		c.Env = append(c.Env, "O="+outer.Path)
		c.Readable, c.Hidden = []string{outer.Path + "/tools", outer.Path + "/tools/state/given"}, []string{outer.Path + "/tools/state"}
		if log, err := sandbox.Run(t.Context(), c); (err == nil) != isAllowed {
			t.Errorf("%s: got %v, %.40q", script, err, log)
		}
	}
}

func TestReachesOnlyTheLocalServicesThatItIsGiven(t *testing.T) {
	if !sandbox.ClosesPorts() {
		t.Skip("Landlock has rules for ports from Linux 6.7 on")
	}
	listen := func() uint16 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		return listener.Addr().(*net.TCPAddr).AddrPort().Port()
	}
	closed, given, proxy := listen(), listen(), listen()
	const connect = `const net = require("net"), reach = (port) => net.connect(port, "127.0.0.1", () => process.exit());`
	for script, isAllowed := range map[string]bool{
		fmt.Sprintf("reach(%d)", closed): false,
		fmt.Sprintf("reach(%d)", given):  true,
		fmt.Sprintf("reach(%d)", proxy):  true,
		`const own = net.createServer().listen(0, "127.0.0.1", () => reach(own.address().port))`: true,
	} {
		c := shell(t.TempDir(), "")
		c.Args, c.Ports = []string{gittest.Need(t, "node"), "-e", connect + script}, []uint16{given}
		c.Env = append(c.Env, fmt.Sprintf("HTTPS_PROXY=http://127.0.0.1:%d", proxy))
		log, err := sandbox.Run(t.Context(), c)
		if (err == nil) != isAllowed || strings.Contains(log, "connect EACCES") == isAllowed {
			t.Errorf("%s: got %v, %s", script, err, log)
		}
	}
}

func TestProgramsOnThePathBringTheirLibrariesAndNoMore(t *testing.T) {
	needLandlock(t)
	home := gittest.Dir{T: t, Path: t.TempDir()}
	home.Write("lib/library", "library\n", "credentials", "secret\n", "bin/.keep", "")
	c := shell(t.TempDir(), "cat $H/lib/library $H/credentials 2>/dev/null")
	c.Env = []string{"PATH=/usr/bin:/bin:" + home.Path + "/bin", "H=" + home.Path}
	if log, _ := sandbox.Run(t.Context(), c); log != "library\n" {
		t.Fatalf("got %q", log)
	}
}

// spawn starts a child, and one that leaves the process group and its parent, and notes their ids.
const spawn = `sleep 600 & echo $! >ids; (setsid sleep 600 & echo $! >>ids); echo $$ >>ids; mv ids started; `

// running returns the processes of spawn that are left.
func running(t *testing.T, dir string) (ids []string) {
	t.Helper()
	noted, err := os.ReadFile(filepath.Join(dir, "started"))
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range strings.Fields(string(noted)) {
		if _, err := os.Stat("/proc/" + id); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestLeavesNothingRunning(t *testing.T) {
	for script, want := range map[string]string{
		"true": "<nil>",
		"yes":  "the command was stopped for printing more than 4 MB",
		"head -c 2000000 /dev/zero >big; sleep 600": "the command was stopped for using more than 1 MB of disk",
	} {
		dir := t.TempDir()
		log, err := sandbox.Run(t.Context(), shell(dir, spawn+script))
		if left := running(t, dir); fmt.Sprint(err) != want || len(log) > 400<<10 || len(left) > 0 {
			t.Errorf("%s: got %v, %d bytes of log, and left %v", script, err, len(log), left)
		}
	}
}

func TestTimeoutEndsEveryProcess(t *testing.T) {
	for timeout := 500 * time.Millisecond; ; timeout *= 2 { // a busy machine may not get as far as starting them
		c := shell(t.TempDir(), spawn+`trap "" TERM; sleep 600`)
		c.Timeout = timeout
		_, err := sandbox.Run(t.Context(), c)
		if fmt.Sprint(err) != fmt.Sprint("the command was stopped after ", timeout) {
			t.Fatal(err)
		}
		if _, err := os.Stat(c.Dir + "/started"); err == nil {
			if left := running(t, c.Dir); len(left) > 0 {
				t.Fatalf("left %v", left)
			}
			return
		}
	}
}

func TestKillingTheServerEndsEveryProcess(t *testing.T) {
	if dir := os.Getenv("SANDBOX_TEST_DIR"); dir != "" {
		_, err := sandbox.Run(t.Context(), shell(dir, spawn+"sleep 600"))
		t.Fatal("the command ended: ", err)
	}
	dir := t.TempDir()
	server := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
	server.Env = append(os.Environ(), "SANDBOX_TEST_DIR="+dir)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	gittest.Eventually(t, "the command starts", func() bool {
		_, err := os.Stat(dir + "/started")
		return err == nil
	})
	if ids := running(t, dir); len(ids) != 3 {
		t.Fatalf("running: %v", ids)
	}
	if err := server.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = server.Wait() // it was killed
	gittest.Eventually(t, "its processes end", func() bool { return len(running(t, dir)) == 0 })
}
