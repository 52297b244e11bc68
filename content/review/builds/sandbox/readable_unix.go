//go:build unix

package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// systemPaths are what programs need of the system. /etc is there only in parts, since services keep their secrets in it.
// Git stops if it has a gitconfig that it cannot read, and Hugo does not pass on the variable that turns that off.
var systemPaths = strings.Fields(`/usr /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store /snap /proc /sys
	/var/lib/gems /var/cache/fontconfig /home/linuxbrew/.linuxbrew /dev/random /dev/urandom
	/etc/alternatives /etc/ca-certificates* /etc/crypto-policies /etc/fonts /etc/gai.conf /etc/gitconfig /etc/group
	/etc/host.conf /etc/hosts
	/etc/ImageMagick* /etc/java* /etc/ld.so.* /etc/ld-musl* /etc/locale* /etc/localtime /etc/mime.types /etc/nsswitch.conf
	/etc/os-release /etc/passwd /etc/perl /etc/php /etc/pki/ca-trust /etc/pki/tls/certs /etc/pki/tls/openssl.cnf /etc/protocols
	/etc/python* /etc/resolv.conf /etc/services /etc/ssl/cert.pem /etc/ssl/certs /etc/ssl/openssl.cnf /etc/timezone`)

// installedParts are what lies beside a bin folder and belongs to its programs. The folder above may be a home.
var installedParts = strings.Fields(`bin lib lib64 libexec include gems specifications extensions pyvenv.cfg ssl share
	etc/gitconfig etc/fonts`)

// readablePaths returns all that the command may read, as paths without links, none of which holds a hidden one.
func readablePaths(c Command) (paths []string) {
	hidden := resolved(c.Hidden)
	var general []string
	for _, pattern := range systemPaths {
		matches, _ := filepath.Glob(pattern) // the patterns are sound
		general = append(general, matches...)
	}
	general = append(general, installations(c)...)
	general = slices.DeleteFunc(resolved(general), func(name string) bool {
		return slices.ContainsFunc(hidden, func(h string) bool { return isWithin(h, name) })
	})
	for _, name := range outermost(general) {
		paths = append(paths, without(name, hidden)...)
	}
	for _, name := range resolved(c.Readable) {
		paths = append(paths, without(name, hidden)...)
	}
	return paths
}

// installations returns the folders of the command's PATH and of its program, and what is installed with them.
func installations(c Command) (paths []string) {
	var folders []string
	for _, variable := range c.Env {
		if list, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			folders = slices.DeleteFunc(filepath.SplitList(list), func(folder string) bool { return !filepath.IsAbs(folder) })
		}
	}
	// What the command can write must not decide what it can read next time.
	folders = slices.DeleteFunc(folders, func(folder string) bool {
		return slices.ContainsFunc(c.Writable, func(own string) bool { return isWithin(own, folder) })
	})
	var programs []string
	if filepath.IsAbs(c.Args[0]) {
		programs = append(programs, c.Args[0])
	}
	for _, folder := range resolved(folders) {
		paths = append(paths, installedWith(folder)...)
		programs = append(programs, linksIn(folder)...)
	}
	for _, program := range resolved(programs) { // as pipx and Homebrew link them
		paths = append(paths, program)
		if folder := filepath.Dir(program); filepath.Base(folder) == "bin" {
			paths = append(paths, installedWith(folder)...)
		}
	}
	return paths
}

func installedWith(folder string) []string {
	above := filepath.Dir(folder)
	switch filepath.Base(folder) {
	case "shims": // a version manager's, such as pyenv or asdf
		return []string{above}
	case "bin":
		var paths []string
		for _, part := range installedParts {
			if part != "share" || filepath.Base(above) != ".local" { // which is every application's private data
				paths = append(paths, filepath.Join(above, part))
			}
		}
		return paths
	}
	return []string{folder}
}

func linksIn(folder string) (links []string) {
	if folder == "/usr/bin" || folder == "/usr/sbin" { // thousands, which lead to the system's own files
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			links = append(links, filepath.Join(folder, entry.Name()))
		}
	}
	return links
}

// without returns name, or if that holds something hidden, the rest of what is in it.
func without(name string, hidden []string) (paths []string) {
	if slices.Contains(hidden, name) {
		return nil
	}
	if !slices.ContainsFunc(hidden, func(h string) bool { return isWithin(name, h) }) {
		return []string{name}
	}
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink { // a rule would apply to where it leads
			paths = append(paths, without(filepath.Join(name, entry.Name()), hidden)...)
		}
	}
	return paths
}

// resolved returns, in order and once each, the real paths of those that exist.
func resolved(paths []string) (real []string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if target, err := filepath.EvalSymlinks(name); err == nil {
			real = append(real, target)
		}
	}
	slices.Sort(real)
	return slices.Compact(real)
}

// outermost drops from ordered paths those that lie in another.
func outermost(paths []string) (kept []string) {
	for _, name := range paths {
		if !slices.ContainsFunc(kept, func(folder string) bool { return isWithin(folder, name) }) {
			kept = append(kept, name)
		}
	}
	return kept
}

func isWithin(folder, name string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(folder, "/")+"/")
}
