package builds

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxLogShown is about a screenful, or a thousand tokens.
	maxLogShown  = 4000
	maxLineBytes = 600
)

var (
	terminalCodes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]`)
	// markedError is a line that says that it is one. Any text may have the words of errorLine, such as a theme's banner.
	markedError = regexp.MustCompile(`^\W*(?:[\d:/ -]+\W*)?(?:(?:ERROR|FATAL)\b|(?i:error|fatal)[:\]]|[\w.]+(?:Error|Exception):)`)
	errorLine   = regexp.MustCompile(`(?i)error|fatal|failed|exception|not found|cannot|could not|couldn't|dead link|broken|denied|aborted`)
	bareFailure = regexp.MustCompile(`(?i)(build failed|build error|error during build)( in [\d.]+m?s)?\W*$`)
	warningLine = regexp.MustCompile(`(?i)\bwarn|\berror\b|deprecat|\(!\)`)
	// beforeReason is a warning that ends in a colon, and goes on in the next line.
	beforeReason = regexp.MustCompile(`((?i:\bwarn).*:)\n\s*`)
	stackLine    = regexp.MustCompile(`^\s+at .*(node_modules|node:|<anonymous>)|^\s+from /.*\.rb:\d`)
	clockTime    = regexp.MustCompile(`\d[\d:/.T -]*`)
)

// cleaned returns a log as plain text, with paths from the top of the repository and without the values that --env passes.
func (b *builder) cleaned(log string, settings *Settings) string {
	const shortestSecret = 8
	var pairs []string
	for _, name := range settings.Env {
		if value := os.Getenv(name); len(value) >= shortestSecret {
			pairs = append(pairs, value, "$"+name)
		}
	}
	top := b.space.Site() + string(filepath.Separator)
	pairs = append(pairs, "file://"+top, "", top, "", b.space.Site(), ".")
	return strings.NewReplacer(pairs...).Replace(terminalCodes.ReplaceAllString(log, ""))
}

func linesOf(log string) (lines []string) {
	for line := range strings.Lines(log) {
		line = strings.TrimRight(line, " \t\n")
		if len(line) > maxLineBytes { // the cause is often at the end
			line = strings.ToValidUTF8(line[:maxLineBytes/2]+" … "+line[len(line)-maxLineBytes/2:], "")
		}
		if line != "" && !stackLine.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

// errorsIn returns the part of a failed command's log that matters: the lines around the first error, and the last ones.
func errorsIn(log string) string {
	const lead = 2
	lines := linesOf(log)
	if len(fitting(lines, maxLogShown)) == len(lines) {
		return strings.Join(lines, "\n")
	}
	var first []string
	if at := causeIn(lines); at >= 0 {
		at = max(at-lead, 0)
		first = fitting(lines[at:], maxLogShown*2/3)
		lines = lines[at+len(first):]
	}
	backward := slices.Clone(lines)
	slices.Reverse(backward)
	last := lines[len(lines)-len(fitting(backward, maxLogShown/3)):]
	if len(last) < len(lines) {
		last = append([]string{"…"}, last...)
	}
	return strings.Join(slices.Concat(first, last), "\n")
}

// causeIn returns the place of the line that best says why a command failed, or -1.
func causeIn(lines []string) int {
	for _, kind := range []*regexp.Regexp{markedError, errorLine} {
		at := slices.IndexFunc(lines, func(line string) bool { return kind.MatchString(line) && !bareFailure.MatchString(line) })
		if at >= 0 {
			return at
		}
	}
	return -1
}

// firstError returns the line that best says why a command failed, or "".
func firstError(log string) string {
	lines := linesOf(log)
	if at := causeIn(lines); at >= 0 {
		return strings.TrimSpace(lines[at])
	}
	if len(lines) == 0 {
		return ""
	}
	return strings.TrimSpace(lines[len(lines)-1])
}

// newWarnings returns the warnings in a log that the live branch's lacks.
func newWarnings(live, log string) string {
	withReasons := func(log string) []string { return linesOf(beforeReason.ReplaceAllString(log, "$1 ")) }
	known := map[string]bool{}
	for _, line := range withReasons(live) {
		known[clockTime.ReplaceAllString(line, "")] = true
	}
	lines := slices.DeleteFunc(withReasons(log), func(line string) bool {
		return !warningLine.MatchString(line) || known[clockTime.ReplaceAllString(line, "")]
	})
	return strings.Join(fitting(lines, maxLogShown), "\n")
}

// fitting returns as many of the first lines as fit in a size.
func fitting(lines []string, size int) []string {
	for i, line := range lines {
		size -= len(line) + 1
		if size < 0 {
			return lines[:i]
		}
	}
	return lines
}
