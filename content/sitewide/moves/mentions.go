package moves

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
)

// Mention is a line that names the old place.
type Mention struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text" doc:"The name that it has."`
}

// textExtensions are those of the files in which sites keep navigation, templates and redirects.
var textExtensions = strings.Fields(`.toml .yaml .yml .json .js .mjs .cjs .jsx .ts .mts .tsx .astro .vue .svelte
	.html .liquid .njk .md .mdx .txt .xml .conf`)

// mentions finds the old place in files that are not entries. It gives the name
// alone and not its line, since the caller may have no right to read the file.
func (p *plan) mentions(v *core.View, before, after *snapshot.Snapshot) (found []Mention) {
	const maxBytes = 1 << 20
	names := []string{strings.TrimPrefix(inContent(before, p.from), "/")}
	for _, s := range p.steps {
		url := strings.Trim(entries.URL(before, s.entry), "/")
		if !strings.Contains(url, names[0]) && url != "" && len(names) < entries.MaxListed && entries.URL(before, s.entry) != entries.URL(after, after.Entry(s.entry.ID)) {
			names = append(names, url)
		}
	}
	if c, place := before.Router.Route(p.from + path.Ext(p.steps[0].model)); c != nil && place.Slug != "" {
		names = append(names, place.Slug)
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	named := regexp.MustCompile(`(?:^|[/"'\s\[.])(` + strings.Join(quoted, "|") + `)(?:[/"'#.,\]]|\s*$)`)
	for r := range after.State.Files("") {
		isText := slices.Contains(textExtensions, path.Ext(r.Path)) || path.Base(r.Path) == "_redirects"
		if !isText || after.AtFile(r.Path) != nil || snapshot.Inside(config.Dir, r.Path) || !isSearched(v, r.Path) {
			continue
		}
		text, err := snapshot.Text(after.State, r)
		if err != nil || len(text) > maxBytes || !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) }) {
			continue
		}
		for i, line := range strings.Split(text, "\n") {
			if match := named.FindStringSubmatch(line); match != nil {
				found = append(found, Mention{r.Path, i + 1, match[1]})
			}
		}
	}
	return found
}

// isSearched reports whether a mention in a file may be told. Whoever names a page
// chooses what is searched for, so only an editor learns of templates and settings.
func isSearched(v *core.View, file string) bool {
	switch core.KindOf(v.Snapshot, file) {
	case core.DocumentKind, core.ObjectKind:
		return false
	case "", core.AssetKind, core.DataKind, core.SettingsKind:
		return v.Caller.Has(access.Editor)
	default:
		return v.MayReadFile(file)
	}
}
