package main

import (
	"io"
	"os/exec"
	"strings"
	"testing"
)

// endless never ends, so a command that read all of its input would not either.
type endless struct{}

func (endless) Read(into []byte) (int, error) {
	clear(into)
	return len(into), nil
}

func TestACallPastALimitIsRefused(t *testing.T) {
	dir := t.TempDir()
	galley(t, "init", dir)
	for says, input := range map[string]io.Reader{
		"limit of 78643200 bytes": endless{},
		"256 levels":              strings.NewReader(`{"query":` + strings.Repeat("[", 1<<20)),
		"32 words":                strings.NewReader(`{"query":"` + strings.Repeat("a ", 33) + `"}`),
	} {
		command := exec.CommandContext(t.Context(), "galley", "-C", dir, "call", "search", "-")
		command.Stdin = input
		if out, err := command.CombinedOutput(); err == nil || !strings.Contains(string(out), says) {
			t.Errorf("want a refusal about %q, got %.300s (%v)", says, out, err)
		}
	}
}
