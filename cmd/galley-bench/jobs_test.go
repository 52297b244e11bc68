package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/jobs"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestEveryJobTakesFewCalls(t *testing.T) {
	t.Parallel()
	galley := filepath.Join(t.TempDir(), "galley")
	if out, err := exec.Command("go", "build", "-o", galley, "../galley").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	// The two generators that run on Node take minutes, so only the command itself builds with them.
	for generator, build := range map[string]string{"hugo": "last", "mkdocs": "last", "docusaurus": "never", "vitepress": "never"} {
		t.Run(generator, func(t *testing.T) {
			if build != "never" {
				gittest.Need(t, generator)
			}
			rows := rowsOf[jobs.Row](t, "jobs", "--galley", galley, "--only", generator, "--build", build)
			for _, row := range rows {
				if row.Calls > 6 || row.Job == "describe 50 pages" && (row.Calls != 3 || row.Bytes >= 30_000) || row.Built != (build != "never") {
					t.Errorf("%+v", row)
				}
			}
			if len(rows) != 7 {
				t.Errorf("%d jobs were done", len(rows))
			}
		})
	}
}
