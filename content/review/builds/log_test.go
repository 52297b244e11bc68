package builds

import (
	"fmt"
	"strings"
	"testing"
)

func TestALongLogKeepsItsFirstErrorAndItsEnd(t *testing.T) {
	var log strings.Builder
	for i := range 3000 {
		fmt.Fprintln(&log, "rendered page", i)
		if i == 1500 {
			log.WriteString("[vite] Build failed in 2.11s\nCould not find `./a.png`\n    at load (node_modules/vite/index.js:1:2)\n")
		}
	}
	got := errorsIn(log.String())
	if len(got) > maxLogShown+10 || !strings.Contains(got, "`./a.png`\nrendered page 1501") || !strings.HasSuffix(got, "page 2999") {
		t.Errorf("got %d bytes:\n%s", len(got), got)
	}
	if got := firstError(log.String()); got != "Could not find `./a.png`" {
		t.Errorf("got %q", got)
	}
}

func TestABannerIsNotTheCause(t *testing.T) {
	const banner = " │  × Old projects cannot be upgraded\n"
	for _, cause := range []string{"ERROR   -  No date in a.md", "10:01:02 [ERROR] a.md", "yaml.ScannerError: in a.md", "fatal: a.md"} {
		if got := firstError(banner + "Reading\n" + cause + "\nAborted.\n"); got != cause {
			t.Errorf("got %q, want %q", got, cause)
		}
	}
}

func TestAHeadingBelowTheCauseIsNotTheCause(t *testing.T) {
	const cause = "[ImageNotFound] Could not find `./a.png`"
	if got := firstError("[ERROR] Build failed in 1.06s\n" + cause + "\n  Error reference:\n"); got != cause {
		t.Errorf("got %q", got)
	}
}

func TestOnlyNewWarningsAreShown(t *testing.T) {
	if got := newWarnings("10:01:02 WARN old\n", "10:07:59 WARN old\nbuilt\n10:08:00 WARN new\n"); got != "10:08:00 WARN new" {
		t.Errorf("got %q", got)
	}
}

func TestAWarningKeepsTheReasonOnItsNextLine(t *testing.T) {
	const warning = "WARNING - Error in post.md:\n"
	got := newWarnings(warning+"No file a.md\n", warning+"No file a.md\nbuilt\n"+warning+"No file b.md\n")
	if got != "WARNING - Error in post.md: No file b.md" {
		t.Errorf("got %q", got)
	}
}
