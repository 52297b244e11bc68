package builds

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/sorted"
)

// settingsFile is in the state directory, since no file of the repository may make the server run anything.
const settingsFile = "build.json"

// The limits of a build, unless the owner sets others.
const (
	DefaultTimeout = 10 * time.Minute
	DefaultDiskMB  = 10 << 10
)

// Settings say how the owner has the site built. Paths start at the top of the repository, except those of Read.
type Settings struct {
	Command []string `json:"command"`
	// Output is the folder that the command writes the site to, and Dir the one that it runs in.
	Output string `json:"output"`
	Dir    string `json:"dir,omitzero"`
	// Env names the variables of the server's environment that the command gets.
	Env []string `json:"env,omitempty"`
	// Use are files and folders of the checkout that Git does not hold, and Keep are folders that last from build to build.
	Use  []string `json:"use,omitempty"`
	Keep []string `json:"keep,omitempty"`
	// Read are further absolute paths that the command may read.
	Read []string `json:"read,omitempty"`
	// Ports are those of the services on this machine that the command may connect to.
	Ports          []int   `json:"ports,omitempty"`
	TimeoutSeconds float64 `json:"timeoutSeconds,omitzero"`
	DiskMB         int64   `json:"diskMB,omitzero"`
}

// Timeout is how long the command may run.
func (s *Settings) Timeout() time.Duration {
	return cmp.Or(time.Duration(s.TimeoutSeconds*float64(time.Second)), DefaultTimeout)
}

func (s *Settings) diskBytes() int64 { return cmp.Or(s.DiskMB, DefaultDiskMB) << 20 }

func (s *Settings) ports() (ports []uint16) {
	for _, port := range s.Ports {
		ports = append(ports, uint16(port))
	}
	return ports
}

func (s *Settings) digest() string { return digestOf(*s) }

func digestOf(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return fmt.Sprintf("%x", sum[:16])
}

// dependencies adds to the generator's own those that any site may have.
func (s *Settings) dependencies(known []string) []string {
	usual := []string{"node_modules", ".venv", path.Join(s.Dir, "node_modules"), path.Join(s.Dir, ".venv")}
	return sorted.Distinct(slices.Concat(known, usual, s.Use))
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// normalize cleans the paths, and returns the first fault.
func (s *Settings) normalize() error {
	switch {
	case len(s.Command) == 0 || s.Command[0] == "":
		return fault.New(fault.Validation, "Give the command after --, as in: galley build set --output public -- hugo")
	case s.TimeoutSeconds < 0 || s.DiskMB < 0 || s.DiskMB > 1<<30:
		return fault.New(fault.Validation, "--timeout and --disk must be more than zero, and of a size that a machine has.")
	case slices.ContainsFunc(s.Ports, func(port int) bool { return port < 1 || port > math.MaxUint16 }):
		return fault.New(fault.Validation, "--port takes a number from 1 to %d.", math.MaxUint16)
	}
	for _, name := range s.Env {
		if !variableName.MatchString(name) {
			return fault.New(fault.Validation, "--env takes the name of a variable alone. Its value comes from the server's environment.")
		}
		if strings.HasPrefix(strings.ToUpper(name), "GALLEY_") {
			return fault.New(fault.Validation, "%s is Galley's own, and no build gets that.", name)
		}
	}
	for _, name := range s.Read {
		if !filepath.IsAbs(name) {
			return fault.New(fault.Validation, "--read takes an absolute path, not %q.", name)
		}
	}
	err := cleanInside("--output", &s.Output)
	if s.Dir == "" || filepath.Clean(s.Dir) == "." {
		s.Dir = ""
	} else {
		err = cmp.Or(err, cleanInside("--dir", &s.Dir))
	}
	for i := range s.Use {
		err = cmp.Or(err, cleanInside("--use", &s.Use[i]))
	}
	for i := range s.Keep {
		err = cmp.Or(err, cleanInside("--keep", &s.Keep[i]))
	}
	return err
}

func cleanInside(flag string, name *string) error {
	clean := filepath.ToSlash(filepath.Clean(*name))
	if first, _, _ := strings.Cut(clean, "/"); !filepath.IsLocal(clean) || clean == "." || first == ".git" || first == ".galley" {
		return fault.New(fault.Validation, "%s takes a path inside the repository, counted from its top, not %q.", flag, *name)
	}
	*name = clean
	return nil
}

// readSettings returns nil if there are none.
func readSettings(state disk.Private) (settings *Settings, err error) {
	err = statefile.Load(state, settingsFile, &settings)
	if err == nil && settings != nil {
		err = settings.normalize()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; delete it, and run `galley build set` again", state.Path(settingsFile), err)
	}
	return settings, nil
}

// Suggest returns the usual settings for a generator, or nil if Galley does not know it.
func Suggest(g *generator.Site) *Settings {
	if len(g.Build.Command) == 0 {
		return nil
	}
	s := &Settings{Command: g.Build.Command, Output: g.Build.Output, Dir: g.Root}
	if s.normalize() != nil { // the site is built to somewhere outside the repository
		return nil
	}
	return s
}

// String returns the shell command that sets s.
func (s *Settings) String() string {
	words := []string{"galley", "build", "set", "--output", s.Output}
	add := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, flag, value)
		}
	}
	if s.Dir != "" {
		add("--dir", s.Dir)
	}
	add("--env", s.Env...)
	add("--use", s.Use...)
	add("--keep", s.Keep...)
	add("--read", s.Read...)
	for _, port := range s.Ports {
		add("--port", fmt.Sprint(port))
	}
	if s.Timeout() != DefaultTimeout {
		add("--timeout", s.Timeout().String())
	}
	if s.diskBytes() != DefaultDiskMB<<20 {
		add("--disk", fmt.Sprint(s.DiskMB))
	}
	return inert.Shell(slices.Concat(words, []string{"--"}, s.Command)...)
}
