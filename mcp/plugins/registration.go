// Package plugins offers the tools of other MCP servers as Galley's own.
package plugins

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
)

const (
	usualTimeout = 30 * time.Second
	// With a start before it, a call still ends within the HTTP server's own limit.
	longestTimeout = 3 * time.Minute
)

// Registration says how to reach a plugin and who may call it. Tools go by the plugin's own names for them.
type Registration struct {
	ID string `json:"id"`
	// Command is a program's absolute path and its arguments; Env is added to its environment.
	Command []string          `json:"command,omitzero"`
	Env     map[string]string `json:"env,omitzero"`
	// URL is a Streamable HTTP endpoint; Headers go with each request to it.
	URL     string            `json:"url,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
	// Role is the lowest that may call a tool without one in ToolRoles; admin if empty.
	Role        access.Role            `json:"role,omitzero"`
	ToolRoles   map[string]access.Role `json:"toolRoles,omitzero"`
	Permissions []access.Permission    `json:"permissions,omitzero"`
	// Only, unless empty, names the tools to offer.
	Only []string `json:"only,omitzero"`
	// ReadOnly names tools that change nothing, though the plugin does not say so.
	ReadOnly      []string `json:"readOnly,omitzero"`
	TimeoutMillis int      `json:"timeoutMillis,omitzero"`
}

func (r Registration) timeout() time.Duration {
	return cmp.Or(time.Duration(r.TimeoutMillis)*time.Millisecond, usualTimeout)
}

func (r Registration) roleFor(tool string) access.Role {
	return cmp.Or(r.ToolRoles[tool], r.Role, access.Admin)
}

func (r Registration) scope() access.Scope { return access.PluginTools + ":" + access.Scope(r.ID) }

// target is the program or the origin. Arguments and paths often hold keys.
func (r Registration) target() string {
	if r.URL != "" {
		return config.Origin(r.URL)
	}
	return r.Command[0]
}

// redact takes the registration's secrets out of a text that is bound for a log or a screen.
func (r Registration) redact(text string) string {
	const shortestSecret = 8
	secrets := append(slices.Collect(maps.Values(r.Env)), r.URL)
	for _, header := range r.Headers {
		secrets = append(secrets, strings.Fields(header)...) // a key may be quoted without its "Bearer"
	}
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}

// An id has no two underscores in a row, so the first such pair in a tool's name ends it.
var idPattern = regexp.MustCompile(`^[a-z0-9]+([_-][a-z0-9]+)*$`)

const separator, maxIDLength = "__", 24

// check refuses what could not work or would not be safe. checkout is the site's folder, or "".
func (r Registration) check(checkout string) error {
	switch {
	case !idPattern.MatchString(r.ID) || len(r.ID) > maxIDLength:
		return fault.New(fault.Validation, "A plugin's id is up to %d lower-case letters and digits, with single hyphens or underscores between them, such as reading-time.", maxIDLength)
	case (r.URL == "") == (len(r.Command) == 0):
		return fault.New(fault.Validation, "Give a plugin either a command or a URL.")
	case r.URL != "" && config.Origin(r.URL) == "":
		return fault.New(fault.Validation, "A plugin's URL must start with https:// or http:// and name a host.")
	case r.URL != "" && len(r.Env) > 0, r.URL == "" && len(r.Headers) > 0:
		return fault.New(fault.Validation, "Environment variables go with a command, and headers with a URL.")
	case r.timeout() < 0 || r.timeout() > longestTimeout:
		return fault.New(fault.Validation, "A plugin's timeout must be positive and at most %s.", longestTimeout)
	}
	for _, word := range r.Command {
		if isFileIn(checkout, word) {
			return fault.New(fault.Validation, "%s is in the site's folder, where a commit could change what the server runs. Install the plugin somewhere else.", word)
		}
	}
	return r.checkRights()
}

func (r Registration) checkRights() error {
	for _, role := range append(slices.Collect(maps.Values(r.ToolRoles)), cmp.Or(r.Role, access.Admin)) {
		if _, err := access.ParseRole(string(role)); err != nil {
			return err
		}
	}
	// Galley cannot tell which collection or bucket a plugin's call concerns.
	siteWide := slices.DeleteFunc(access.AllPermissions(), func(p access.Permission) bool { return p.ResourceKind() != "" })
	for _, p := range r.Permissions {
		if !slices.Contains(siteWide, p) {
			return fault.New(fault.Validation, "A plugin cannot ask for the permission %.80q. Use any of %v.", p, siteWide)
		}
	}
	return nil
}

// isFileIn reports whether path is that of a file below dir, as written or once links are followed.
func isFileIn(dir, path string) bool {
	info, err := os.Stat(path)
	if dir == "" || !filepath.IsAbs(path) || err != nil || info.IsDir() {
		return false
	}
	below := func(dir, path string) bool {
		relative, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(relative)
	}
	realDir, _ := filepath.EvalSymlinks(dir) // both exist
	realPath, _ := filepath.EvalSymlinks(path)
	return below(dir, path) || below(realDir, realPath)
}
