package vitepress

import (
	"path"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// rewrite gives the pages that match from another path.
type rewrite struct {
	from *regexp.Regexp
	to   string
}

var (
	// parameter is one name, as :page, or any number of them, as :rest* and :rest(.*).
	parameter = regexp.MustCompile(`:(\w+)(\*|\+|\(\.[*+]\))?`)
	// dynamicRoute is in the name of a file that stands for many pages.
	dynamicRoute = regexp.MustCompile(`\[\w+?\]`)
)

func compileRewrite(from, to string) (r rewrite, isKnown bool) {
	if to == "" || strings.ContainsAny(parameter.ReplaceAllString(from+" "+to, ""), `()*+?{}^\$`) {
		return r, false
	}
	pattern, at := "(?i)^", 0
	for _, match := range parameter.FindAllStringSubmatchIndex(from, -1) {
		names := "[^/]+?"
		if match[4] >= 0 {
			names = ".+"
		}
		pattern += regexp.QuoteMeta(from[at:match[0]]) + "(?P<" + from[match[2]:match[3]] + ">" + names + ")"
		at = match[1]
	}
	compiled, err := regexp.Compile(pattern + regexp.QuoteMeta(from[at:]) + "$")
	return rewrite{compiled, parameter.ReplaceAllString(to, "$${$1}")}, err == nil
}

func (m *model) reads(file string) bool {
	return generator.Within(m.source, file) && path.Ext(file) == ".md"
}

func (m *model) Address(_ *generator.Repository, p generator.Page) generator.Address {
	switch {
	case !m.reads(p.Path):
		return generator.Unknown("VitePress does not read its files as pages")
	case m.computed != "":
		return generator.Unknown("%s in VitePress's settings is code, which Galley does not run", m.computed)
	case dynamicRoute.MatchString(p.Path):
		return generator.Address{Unknown: "a name in brackets stands for pages that a script lists", Own: true}
	}
	file := generator.Relative(m.source, p.Path)
	for _, r := range m.rewrites {
		if r.from.MatchString(file) {
			file = r.from.ReplaceAllString(file, r.to)
			break
		}
	}
	address := "/" + generator.Stem(file)
	if path.Base(address) == "index" {
		return generator.Address{URL: strings.TrimSuffix(address, "index")}
	}
	if m.settings.Get("cleanUrls") != true {
		address += ".html"
	}
	return generator.Address{URL: address}
}

// Standing finds no drafts, since VitePress has no key for them.
func (m *model) Standing(r *generator.Repository, p generator.Page) generator.Standing {
	if !m.reads(p.Path) {
		return m.Defaults.Standing(r, p)
	}
	return generator.Standing{Never: m.Hides(r, p.Path)}
}

func (m *model) Hides(_ *generator.Repository, file string) string {
	if !m.reads(file) {
		return ""
	}
	for _, glob := range append(m.settings.Names("srcExclude"), "**/dist/**") {
		if generator.MatchesAny([]string{glob, path.Join(glob, "**")}, generator.Relative(m.source, file)) {
			return "VitePress excludes " + glob
		}
	}
	return ""
}
