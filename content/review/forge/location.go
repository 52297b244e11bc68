package forge

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Kind is the software that a forge runs.
type Kind string

// The kinds of forge. Forgejo speaks Gitea's API.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	Gitea  Kind = "gitea"
)

// publicHosts are the only hosts whose kind is guessed: a name such as
// gitlab.example.com proves nothing, and a token must not be sent on a hunch.
var publicHosts = map[string]Kind{"github.com": GitHub, "gitlab.com": GitLab, "codeberg.org": Gitea, "gitea.com": Gitea}

// sshAliases are the public hosts' names for SSH on port 443.
var sshAliases = map[string]string{"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}

// scpLike matches [user@]host:path. A host of one letter is a Windows drive.
var scpLike = regexp.MustCompile(`^(?:[^@/]+@)?(\[[0-9a-fA-F:]+\]|[^@/:\\]{2,}):(.*)$`)

// pathSegment is a name that a forge allows, and that needs no escape in an address.
var pathSegment = regexp.MustCompile(`^\.*[\w~+-][\w.~+-]*$`)

// ErrNoForge is a remote that cannot be on a forge, such as a folder. It does
// not quote the remote, which may hold a password.
var ErrNoForge = errors.New("the remote is not an address like https://host/owner/name or git@host:owner/name")

// Location is where a remote is on the web. It holds no credentials.
type Location struct {
	// Origin is the scheme, host and port. For an SSH remote it is https://host.
	Origin string
	// Path has two segments or more, and no ".git". Before owner and name may
	// come groups, or the folder that the forge is served under.
	Path string
	// Kind is empty except on the well-known public hosts.
	Kind Kind
}

// IsFolder reports whether a remote is on this machine.
func IsFolder(remote string) bool {
	return strings.HasPrefix(remote, "file://") || !strings.Contains(remote, "://") && !scpLike.MatchString(remote)
}

// Locate reads an http, https, ssh, git or scp-like remote.
func Locate(remote string) (Location, error) {
	remote = strings.TrimSpace(remote)
	if match := scpLike.FindStringSubmatch(remote); match != nil && !strings.Contains(remote, "://") {
		remote = "ssh://" + match[1] + "/" + match[2]
	}
	u, err := url.Parse(remote)
	if err != nil || u.Hostname() == "" {
		return Location{}, ErrNoForge
	}
	scheme, host := u.Scheme, strings.ToLower(u.Host)
	switch scheme {
	case "https":
		host = strings.TrimSuffix(host, ":443")
	case "http":
	case "ssh", "git+ssh", "ssh+git", "git":
		scheme, host = "https", strings.TrimSuffix(host, ":"+u.Port())
	default:
		return Location{}, ErrNoForge
	}
	if public, isAlias := sshAliases[host]; isAlias {
		host = public
	}
	kind := publicHosts[host]
	if kind != "" {
		scheme = "https"
	}
	path := strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")
	segments := strings.Split(path, "/")
	if len(segments) < 2 || slices.ContainsFunc(segments, func(s string) bool { return !pathSegment.MatchString(s) }) {
		return Location{}, ErrNoForge
	}
	return Location{Origin: scheme + "://" + host, Path: path, Kind: kind}, nil
}
