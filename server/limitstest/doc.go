// Package limitstest holds the tests of docs/limits.md: that a whole site
// refuses what is past a limit, and that below it cost grows with the job.
package limitstest
