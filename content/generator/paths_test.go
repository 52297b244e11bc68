package generator_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestTheSuggestedCommandRunsInWorkspacesThatNpmRefuses(t *testing.T) {
	t.Parallel()
	gittest.Need(t, "npx")
	const program, twin = "node_modules/.bin/sitegen", `{"name": "playground"}`
	dir := gittest.Dir{T: t, Path: t.TempDir()}
	dir.Write("package.json", `{"workspaces": ["packages/*"]}`, "packages/docs/package.json", "{}",
		"packages/a/package.json", twin, "packages/b/package.json", twin, program, "#!/bin/sh\necho \"ran $1\"\n")
	if err := os.Chmod(filepath.Join(dir.Path, program), 0o755); err != nil {
		t.Fatal(err)
	}
	words := generator.NodeCommand("packages/docs", "sitegen", "build")
	command := exec.Command(words[0], words[1:]...)
	command.Dir = filepath.Join(dir.Path, "packages/docs")
	if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "ran build") {
		t.Errorf("%v: %s", err, out)
	}
}
