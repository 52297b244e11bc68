package config

import (
	"strings"
	"testing"
)

func TestWhatAListOfFilesReaches(t *testing.T) {
	everything := Config{Files: []string{"**"}}
	for _, file := range strings.Fields(`.github/workflows/ci.yml .gitlab-ci.yml site/.env.local .galley/config.yaml .Galley/guide.md
		package.json website/Package.JSON docs/yarn.lock Gemfile go.mod requirements-docs.txt netlify.toml data/secrets.yaml
		data/api-credentials.json config/secrets/a.toml deploy.pem node_modules/a/index.js docs/.vitepress/.env`) {
		if everything.Reaches(file) {
			t.Errorf("%s is reached", file)
		}
	}
	some := Config{Files: []string{"data", "docs/.vitepress/config.*", "_data/**/*.yml"}}
	for file, want := range map[string]bool{
		"data/a/b.toml": true, "database.toml": false, "docs/.vitepress/config.mts": true, "docs/.vitepress/theme/index.ts": false,
		"_data/nav.yml": true, "_data/nav.js": false, "data/secretaries.yaml": true,
	} {
		if some.Reaches(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func TestBadListsAreNamed(t *testing.T) {
	for _, glob := range []string{"/data", "../data", "./data", "data/[", "", `data\a`} {
		c := Default("main")
		c.Files = []string{glob}
		if err := c.Check(); err == nil || !strings.HasPrefix(err.Error(), "files: ") {
			t.Errorf("%q: %v", glob, err)
		}
	}
	c := Default("main")
	c.Tools = []ToolGroup{"content", "menu"}
	if err := c.Check(); err == nil || !strings.Contains(err.Error(), `"menu"`) {
		t.Error(err)
	}
}
