package built

import (
	"slices"
	"strings"
)

// redirectRules are the addresses that a _redirects file sends on, each cut into segments. Netlify, Cloudflare Pages and
// GitLab Pages read that file.
type redirectRules [][]string

func parseRedirects(text string) (rules redirectRules) {
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		// A rule for everything is a fallback, which would hide every dead link.
		if len(fields) >= 2 && fields[0][0] == '/' && fields[0] != "/*" && !strings.HasPrefix(fields[len(fields)-1], "4") {
			rules = append(rules, segmentsOf(fields[0]))
		}
	}
	return rules
}

func segmentsOf(urlPath string) []string { return strings.Split(strings.Trim(urlPath, "/"), "/") }

func (rules redirectRules) cover(urlPath string) bool {
	segments := segmentsOf(urlPath)
	return slices.ContainsFunc(rules, func(rule []string) bool {
		for i, part := range rule {
			if part == "*" {
				return true
			}
			if i == len(segments) || (part != segments[i] && !strings.HasPrefix(part, ":")) {
				return false
			}
		}
		return len(rule) == len(segments)
	})
}
