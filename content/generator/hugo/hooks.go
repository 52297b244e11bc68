package hugo

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// usesEmbeddedLinkHook reports whether the settings turn on the hook that comes with Hugo.
func (m *model) usesEmbeddedLinkHook() bool {
	goldmark := m.settings.Table("markup", "goldmark")
	link := goldmark.Table("renderHooks", "link")
	if isOn, isSet := boolean(link.Get("enableDefault")); isSet {
		return isOn
	}
	if when := strings.ToLower(link.Text("useEmbedded")); when != "" && when != "auto" {
		return when != "never"
	}
	return len(m.settings.Names("languages")) > 1 && !isTrue(goldmark.Get("duplicateResourceFiles"))
}

// mayHaveLinkHook reports whether the site or a theme has a hook for links, or takes templates from out of sight.
func (m *model) mayHaveLinkHook(r *generator.Repository) bool {
	isHook := func(file string) bool { return strings.HasPrefix(path.Base(file), "render-link") }
	mountsLayouts := func(mount generator.Table) bool {
		return generator.Within("layouts", path.Clean(mount.Text("target"))) && mount.Text("source") != "layouts"
	}
	reachesOut := func(c generator.Table) bool {
		return c.Table("module").Get("imports") != nil || slices.ContainsFunc(c.Table("module").Tables("mounts"), mountsLayouts)
	}
	if reachesOut(m.settings) || r.Any(m.folder("layoutDir", "layouts"), isHook) {
		return true
	}
	return slices.ContainsFunc(m.settings.Names("theme"), func(name string) bool {
		theme := path.Join(m.folder("themesDir", "themes"), name)
		own := r.Table(r.First(theme, settingsNames("hugo", "config", "config/_default/hugo", "config/_default/config")...))
		return !r.HasFolder(theme+"/layouts") || r.Any(theme, isHook) || reachesOut(own) || own.Get("theme") != nil
	})
}
