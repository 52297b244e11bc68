// Package buildtest holds the tests of builds and previews that need a whole server.
package buildtest
