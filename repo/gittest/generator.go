package gittest

import (
	"fmt"
	"os/exec"
	"sync"
	"testing"
)

// addOns are what the tests' sites need beside a generator, with a small site that builds only if it is installed.
var addOns = map[string]*addOn{
	"jekyll": {name: "the gem jekyll-redirect-from", site: []string{"_config.yml", "plugins: [jekyll-redirect-from]\n"}},
	"mkdocs": {name: "Material for MkDocs, with its blog plugin", site: []string{
		"mkdocs.yml", "site_name: A\ntheme: {name: material}\nplugins: [blog]\n", "docs/index.md", "# A\n",
	}},
}

type addOn struct {
	name string
	site []string

	tried sync.Once
	err   error
}

// NeedGenerator is Need for a site generator. It also asks for the add-ons that the tests' sites use.
func NeedGenerator(t testing.TB, program string) {
	t.Helper()
	Need(t, program)
	a := addOns[program]
	if a == nil {
		return
	}
	a.tried.Do(func() {
		site := Dir{T: t, Path: t.TempDir()}
		site.Write(a.site...)
		build := exec.Command(program, "build")
		build.Dir = site.Path
		output, err := build.CombinedOutput()
		if err != nil {
			a.err = fmt.Errorf("%w\n%s", err, output)
		}
	})
	Lacks(t, a.name, a.err)
}
