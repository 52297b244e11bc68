package gittest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Need returns the path of a program. Without it the test is skipped, except in CI.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	Lacks(t, program+" on the PATH", err)
	return path
}

// Lacks skips the test, or fails it in CI, if err says that what it needs is missing.
func Lacks(t testing.TB, what string, err error) {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short leaves out what needs %s", what)
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s: %v", what, err)
	} else if err != nil {
		t.Skipf("needs %s", what)
	}
}

// UseCurrent puts a Git that knows reftables first on the PATH, for a test that is not parallel.
// That is the one that GALLEY_CURRENT_GIT names, or else the system's. Without one the test is skipped, except in CI.
func UseCurrent(t testing.TB) {
	t.Helper()
	git, err := exec.LookPath(cmp.Or(os.Getenv("GALLEY_CURRENT_GIT"), "git"))
	if err == nil {
		err = exec.Command(git, "init", "-q", "--ref-format=reftable", t.TempDir()).Run()
	}
	Lacks(t, "Git 2.45 or later, on the PATH or in GALLEY_CURRENT_GIT", err)
	t.Setenv("PATH", filepath.Dir(git)+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
