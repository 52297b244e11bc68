package links

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/generator"
)

func (s *Site) generatorNames(e *snapshot.Entry) generator.Names {
	names := s.Generator.Names(s.Page(e))
	if s.Generator.Links.ByLogicalPath && names.Logical == "" {
		names.Logical = cmp.Or(s.bare(byLogical, s.inContent(e)), "/")
	}
	if _, post, isPost := strings.Cut("/"+e.Path, "/_posts/"); s.Generator.Links.ByPostName && isPost && names.Post == "" {
		names.Post = strings.TrimSuffix(post, path.Ext(post))
	}
	return names
}

// inContent returns an entry's path in its language's content folder, without a locale suffix.
func (s *Site) inContent(e *snapshot.Entry) string {
	folder, locale := s.Config.Folders.Content, cmp.Or(s.Config.Locales.Folders[e.Locale], e.Locale)
	file := strings.Replace(e.Path, "."+e.Locale+path.Ext(e.Path), path.Ext(e.Path), 1)
	for _, root := range [...]string{folder + "/" + locale, folder, path.Join(path.Dir(folder), locale)} {
		if snapshot.Inside(root, file) {
			return file[len(root):]
		}
	}
	return "/" + file
}

// hostFiles are where generators keep the site's address, and hostKey finds it in any of them.
var (
	hostFiles = strings.Fields(`hugo.toml hugo.yaml config.toml config.yaml config/_default/hugo.toml config/_default/config.toml
		zola.toml _config.yml astro.config.mjs astro.config.ts docusaurus.config.js docusaurus.config.ts`)
	hostKey = regexp.MustCompile(`(?im)^ {0,2}\t?(?:base_?url|url|site) *[:=] *["']?(https?://[^\s"']+)`)
)

func (s *Site) readHosts() (hosts []string) {
	files := []string{settings.Path(s.Snapshot)}
	for _, root := range s.roots {
		for _, file := range hostFiles {
			files = append(files, (root + "/" + file)[1:])
		}
	}
	for _, file := range files {
		text, _ := snapshot.Text(s.State, s.State.Latest(file)) // without it, such links count as external
		if match := hostKey.FindStringSubmatch(text); match != nil {
			if u, err := url.Parse(match[1]); err == nil {
				hosts = append(hosts, "//"+u.Host+strings.TrimSuffix(u.Path, "/"))
			}
		}
	}
	return hosts
}
