package control_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/control"
)

func TestACallForAnotherBranchOrStateIsRefused(t *testing.T) {
	dir, state := t.TempDir(), t.TempDir()
	options := optionsFor(dir, "server")
	options.Open = func() (*control.Backend, error) {
		backend, err := openToySite(dir, "server")
		if err == nil {
			backend.Branch, backend.StateDir = "main", state
		}
		return backend, err
	}
	_, err := client(t, options).List(t.Context())
	must(t, err)
	for _, c := range []struct{ branch, state, refusal string }{
		{"", "", ""},
		{"main", state + string(filepath.Separator), ""},
		{"staging", "", "--branch main, not staging"},
		{"", dir, "--state " + state},
		{"", filepath.Join(dir, "missing"), "--state " + state},
	} {
		options := optionsFor(dir, "command")
		options.Branch, options.StateDir = c.branch, c.state
		if _, err := client(t, options).List(t.Context()); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
