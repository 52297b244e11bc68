package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/schema"
)

// Reaches reports whether a file is one of the site's own that tools may read and edit.
func (c Config) Reaches(file string) bool {
	isListed := slices.ContainsFunc(c.Files, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, file) || strings.HasPrefix(file, strings.TrimSuffix(glob, "/")+"/")
	})
	return isListed && OffLimits(file) == ""
}

// offLimits holds patterns for a file's name, in lower case, by what such a file is.
var offLimits = []struct {
	what  string
	names []string
}{
	{"CI or hosting configuration", strings.Fields(`appveyor.y*ml azure-pipelines*.y*ml bitbucket-pipelines.y*ml buildspec*.y*ml
		cloudbuild.* amplify.y*ml codefresh.y*ml bitrise.y*ml wercker.y*ml render.y*ml jenkinsfile* netlify.toml vercel.json
		now.json wrangler.* firebase.json fly.toml staticwebapp.config.json dockerfile* containerfile* docker-compose*.y*ml
		compose.y*ml makefile gnumakefile justfile rakefile taskfile.y*ml procfile codeowners *.tf *.sh`)},
	{"a list of dependencies", strings.Fields(`package.json package.hugo.json package-lock.json npm-shrinkwrap.json pnpm-*.yaml
		*.lock *.lockb bunfig.toml deno.json deno.jsonc gemfile gems.rb *.gemspec go.mod go.sum go.work hugo.work
		requirements*.txt constraints*.txt pyproject.toml pipfile setup.py setup.cfg environment.y*ml runtime.txt
		cargo.toml composer.json mise.toml`)},
	{"a place for secrets", strings.Fields(`*.env env.* *.pem *.key *.p12 *.pfx *.jks *.keystore *.tfvars id_rsa* id_ed25519*
		id_ecdsa* secret.* secrets.* *.secret *.secret.* *.secrets.* *[\-_]secret.* *[\-_]secrets.* credentials credentials.*
		*[\-_.]credentials.* client_secret*.json service[\-_]account*.json serviceaccount*.json htpasswd`)},
}

// siteDotNames start with a dot, yet hold a generator's settings or navigation.
var siteDotNames = strings.Fields(".vitepress .eleventy.js .eleventy.cjs .eleventy.mjs .pages .nav.yml .authors.yml .meta.yml")

// OffLimits says what a file is if no list may give it to tools, and returns "" for any other.
func OffLimits(file string) string {
	segments := strings.Split(schema.FoldName(file), "/")
	for _, segment := range segments {
		switch {
		case segment == Dir:
			return "one of Galley's own files"
		case segment == "node_modules":
			return "a dependency"
		case segment == "secrets":
			return "a place for secrets"
		case strings.HasPrefix(segment, ".") && !slices.Contains(siteDotNames, segment):
			return "hidden, as are the files of Git, CI and secrets"
		}
	}
	for _, kind := range offLimits {
		for _, pattern := range kind.names {
			matches, _ := path.Match(pattern, segments[len(segments)-1]) // the patterns are well formed
			if matches {
				return kind.what
			}
		}
	}
	return ""
}

func (c Config) checkFiles() error {
	for _, glob := range c.Files {
		inside := strings.TrimSuffix(glob, "/")
		isRelative := path.Clean(inside) == inside && !path.IsAbs(inside) && !strings.HasPrefix(inside, "..")
		if !isRelative || strings.Contains(glob, `\`) || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("files: %q is not a glob from the top of the repository, such as data/**/*.yaml", glob)
		}
	}
	return nil
}
