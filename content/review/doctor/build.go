package doctor

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/galley-cms/galley/content/review/builds"
)

// tryBuild looks for what the command needs. Running it is for `galley change build`.
func (e *examination) tryBuild(context.Context) {
	settings := e.Builds.Settings
	if settings == nil {
		if e.Builds.Suggested == nil {
			e.note(Untried, "No command is set, so changes are not built. See `galley build set --help`.")
		} else {
			e.note(Untried, "No command is set, so changes are not built. To build them, run: %s", e.Builds.Suggested)
		}
		return
	}
	e.tryProgram(settings)
	for _, name := range settings.Env {
		if _, isSet := os.LookupEnv(name); !isSet {
			e.note(Fault, "The build is to get %s, which the server's environment lacks. Set it there, or leave it out of --env.", name)
		}
	}
	for _, name := range settings.Use {
		if !e.isInCheckout(name) {
			e.note(Fault, "The build is to use %s, which the checkout lacks. Install it there, or leave it out of --use.", name)
		}
	}
	for _, name := range settings.Read {
		if _, err := os.Stat(name); err != nil {
			e.note(Fault, "The build is to read %s, which cannot be found. Correct --read.", name)
		}
	}
	if settings.Dir != "" && !e.hasFilesIn(settings.Dir+"/") {
		e.note(Fault, "The build is to run in %s, which %s has no files in. Correct --dir.", settings.Dir, e.site.Branch)
	}
	if e.Builds.LiveFailure != "" {
		e.note(Fault, "The last build of %s failed. Mend the site, or the command with `galley build set`. %s",
			e.site.Branch, e.Builds.LiveFailure)
	}
	if !e.Builds.Confined {
		e.note(Untried, "This system cannot keep a build from the server's other files.")
	}
	e.note(Sound, "%s is there. It was not run.", settings.Command[0])
}

func (e *examination) tryProgram(settings *builds.Settings) {
	program := settings.Command[0]
	if filepath.IsAbs(program) || !strings.ContainsAny(program, `/\`) {
		if _, err := exec.LookPath(program); err != nil {
			e.note(Fault, "The server cannot find %s. Install it on the server's PATH, or set another command with `galley build set`.", program)
		}
		return
	}
	file := path.Join(settings.Dir, filepath.ToSlash(program))
	if !e.site.Live().State.Latest(file).Exists() && !e.isInCheckout(file) {
		e.note(Fault, "The repository has no %s. Commit or install it, or set another command with `galley build set`.", file)
	}
}

func (e *examination) isInCheckout(file string) bool {
	work := e.site.Dir().Work
	_, err := os.Stat(filepath.Join(work, filepath.FromSlash(file)))
	return work != "" && err == nil
}

func (e *examination) hasFilesIn(prefix string) bool {
	for range e.site.Live().State.Files(prefix) {
		return true
	}
	return false
}
