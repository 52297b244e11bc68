package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestTutorialFromNothingToAMergedEdit(t *testing.T) {
	gittest.Need(t, "hugo")
	newTerminal(t).follow("first-edit.md", nil)
}

func TestTutorialFromAnExistingSiteToPullRequests(t *testing.T) {
	gittest.Need(t, "mkdocs")
	host := forgetest.New(t, forge.Gitea)
	term := newTerminal(t, "https://git.example.com/you/handbook.git", host.Remote, "YOUR-FORGE-TOKEN", host.Options.Token)
	helper := "!f() { echo username=" + forgetest.Bot + "; echo password=" + host.Options.Token + "; }; f"
	term.mustRun("git config --global credential.helper '" + helper + "'")
	term.follow("pull-requests.md", map[string]func(){
		"4. Give Galley a token for the forge": host.AwaitFirstPush,
		"7. Comment on the pull request":       func() { host.Comment(1, "Is version 2 out yet?") },
		"8. Merge on the forge":                func() { host.Merge(1, forgetest.Squash) },
	})
}

// step is a command of a tutorial, with the output that the page promises.
type step struct{ heading, command, output string }

// stepsOf reads a page's console blocks. A command begins with "$ ", and goes on after a backslash.
func stepsOf(page string) (steps []step) {
	var heading string
	var inConsole, continued bool
	for line := range strings.Lines(page) {
		switch {
		case strings.HasPrefix(line, "```"):
			inConsole = line == "```console\n"
		case !inConsole && strings.HasPrefix(line, "## "):
			heading = strings.TrimSpace(line[len("## "):])
		case !inConsole:
		case strings.HasPrefix(line, "$ "):
			steps = append(steps, step{heading: heading, command: line[len("$ "):]})
		case continued:
			steps[len(steps)-1].command += line
		default:
			steps[len(steps)-1].output += line
		}
		continued = strings.HasSuffix(line, "\\\n")
	}
	return steps
}

// matches ignores how words are spaced, and lets "…" stand for anything.
func (s step) matches(output string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	parts := strings.Split(s.output, "…")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(squeeze(part))
	}
	return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$").MatchString(squeeze(output))
}

// terminal is a reader's shell: its folder and its variables last from one command to the next.
type terminal struct {
	t             *testing.T
	home, address string
	// own puts the test's addresses and secrets in place of the page's.
	own *strings.Replacer
}

func newTerminal(t *testing.T, replacements ...string) *terminal {
	gittest.Need(t, "bash")
	gittest.Lacks(t, "curl with --json", exec.Command("curl", "--json", "{}", "--version").Run())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	term := &terminal{t: t, home: t.TempDir(), address: listener.Addr().String()}
	term.own = strings.NewReplacer(append(replacements, "127.0.0.1:4747", term.address)...)
	term.mustRun("git config --global user.name Reader && git config --global user.email reader@example.test")
	return term
}

func (term *terminal) shell(script string) *exec.Cmd {
	cmd := exec.Command("bash", "-c", "[ -f ~/.shell ] && . ~/.shell\nset -a\n"+script)
	cmd.Dir = term.home
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + term.home, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (term *terminal) run(command string) (string, error) {
	const remember = `status=$?; { export -p; printf 'cd %q\n' "$PWD"; } > ~/.shell; exit $status`
	output, err := term.shell(command + "\n" + remember).CombinedOutput()
	return string(output), err
}

func (term *terminal) mustRun(command string) {
	term.t.Helper()
	output, err := term.run(command)
	if err != nil {
		term.t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// serve leaves a server running, and returns a function that reads what it printed up to its start.
func (term *terminal) serve(command string) func() (string, error) {
	log, err := os.Create(filepath.Join(term.home, ".log"))
	if err != nil {
		term.t.Fatal(err)
	}
	defer log.Close()
	cmd := term.shell("exec " + strings.TrimSpace(command) + " --listen " + term.address)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		term.t.Fatal(err)
	}
	term.t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			term.t.Errorf("the server ended with %v", err)
		}
	})
	started := regexp.MustCompile(`(?s)^.*msg=serving [^\n]*\n`)
	return func() (string, error) {
		printed, err := os.ReadFile(log.Name())
		if start := started.Find(printed); start != nil {
			return string(start), err
		}
		return string(printed), os.ErrDeadlineExceeded
	}
}

// openAnother keeps the folder and forgets the variables, as a second terminal does.
func (term *terminal) openAnother() {
	term.mustRun("tail -n 1 ~/.shell > ~/.folder && mv ~/.folder ~/.shell; exit")
}

// awaited are the commands that only read, and that a reader repeats until the server has caught up.
var awaited = []string{"galley change list", "galley change show", "cat "}

// follow runs a tutorial's commands. elsewhere has what the reader does outside the terminal, by the step that it begins.
func (term *terminal) follow(page string, elsewhere map[string]func()) {
	t := term.t
	steps := stepsOf(term.own.Replace(readManual(t, "docs/"+page)))
	if len(steps) == 0 {
		t.Fatalf("%s has no commands", page)
	}
	for _, s := range steps {
		if act := elsewhere[s.heading]; act != nil {
			act()
			delete(elsewhere, s.heading)
		}
		term.take(s)
	}
	for heading := range elsewhere {
		t.Errorf("%s has no step %q", page, heading)
	}
}

func (term *terminal) take(s step) {
	attempt := func() (string, error) { return term.run(s.command) }
	repeats := slices.ContainsFunc(awaited, func(start string) bool { return strings.HasPrefix(s.command, start) })
	if strings.HasPrefix(s.command, "galley serve") {
		attempt, repeats = term.serve(s.command), true
		defer term.openAnother()
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(250 * time.Millisecond) {
		output, err := attempt()
		if err == nil && s.matches(output) {
			return
		}
		if !repeats || time.Now().After(deadline) {
			term.t.Fatalf("%s\n$ %sended with %v, and printed:\n%s\nThe page has:\n%s", s.heading, s.command, err, output, s.output)
		}
	}
}
