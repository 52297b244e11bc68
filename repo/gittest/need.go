package gittest

import (
	"os"
	"os/exec"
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
