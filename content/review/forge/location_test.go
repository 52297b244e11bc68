package forge_test

import (
	"testing"

	"github.com/galley-cms/galley/content/review/forge"
)

func TestLocate(t *testing.T) {
	for remote, want := range map[string]forge.Location{
		"https://github.com/o/r.git":                    {Origin: "https://github.com", Path: "o/r", Kind: forge.GitHub},
		"https://user:secret@GitHub.com:443/o/r/\n":     {Origin: "https://github.com", Path: "o/r", Kind: forge.GitHub},
		"http://github.com/o/r":                         {Origin: "https://github.com", Path: "o/r", Kind: forge.GitHub},
		"git@github.com:o/r.js.git":                     {Origin: "https://github.com", Path: "o/r.js", Kind: forge.GitHub},
		"ssh://git@ssh.github.com:443/o/r.git":          {Origin: "https://github.com", Path: "o/r", Kind: forge.GitHub},
		"git@gitlab.com:group/sub/r.git":                {Origin: "https://gitlab.com", Path: "group/sub/r", Kind: forge.GitLab},
		"codeberg.org:/o/r":                             {Origin: "https://codeberg.org", Path: "o/r", Kind: forge.Gitea},
		"ssh://git@gitlab.example.test:2222/o/r.git":    {Origin: "https://gitlab.example.test", Path: "o/r"},
		"https://github.com.example.test/o/r":           {Origin: "https://github.com.example.test", Path: "o/r"},
		"http://127.0.0.1:3000/gitea/o/r.git?private=x": {Origin: "http://127.0.0.1:3000", Path: "gitea/o/r"},
		"git@[::1]:o/r.git":                             {Origin: "https://[::1]", Path: "o/r"},
		"":                                              {},
		"/srv/git/site.git":                             {},
		"../site":                                       {},
		`C:\sites\site`:                                 {},
		"C:/sites/site":                                 {},
		"file://host/srv/site.git":                      {},
		"ext::ssh host/o/r":                             {},
		"https://example.test/site.git":                 {},
		"https://example.test/o/../r":                   {},
		"https://example.test/o/r%3Fx":                  {},
		"https://user:secret@example.test:port/o/r":     {},
	} {
		got, err := forge.Locate(remote)
		if got != want || (err != nil) != (want == forge.Location{}) {
			t.Errorf("Locate(%q) = %+v, %v; want %+v", remote, got, err, want)
		}
	}
}
