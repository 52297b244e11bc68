package docusaurus

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/script"
	"github.com/galley-cms/galley/schema/value"
)

// The content plugins.
const (
	docs  = "docs"
	blog  = "blog"
	pages = "pages"
)

// current is the version of the docs that is being written.
const current = "current"

type model struct {
	generator.Defaults
	root                        string
	settings                    generator.Table
	defaultLocale, translations string
	sources                     []*source
}

// source is a folder that a content plugin reads.
type source struct {
	kind, name, dir string
	options         generator.Table
	// route starts the URLs of its pages, and translated is its folder in that of a locale.
	route, translated string
	version           string
	// computed names a setting that its URLs rest on and that is code.
	computed string
	// isLeftOut is set for a version that is not built.
	isLeftOut bool
}

var (
	classicPreset = regexp.MustCompile(`^(@docusaurus/preset-)?classic$`)
	contentPlugin = regexp.MustCompile(`^(?:@docusaurus/plugin-)?content-(docs|blog|pages)$`)
)

func open(r *generator.Repository, root string) generator.Model {
	c := generator.Table(r.Script(r.First(root, settingsNames...)).Settings())
	m := &model{root: root, settings: c, defaultLocale: cmp.Or(c.Table("i18n").Text("defaultLocale"), "en")}
	m.translations = path.Join(root, cmp.Or(c.Table("i18n").Text("path"), "i18n"))
	var preset any
	hasPreset := false
	for _, item := range value.AsList(c.Get("presets")) {
		if name, options := split(item); classicPreset.MatchString(name) {
			preset, hasPreset = options, true
		}
	}
	if !hasPreset && (c.Get("presets") != nil || c.Computed("presets") != "") { // it may well be built on the classic one
		preset = &script.Computed{}
	}
	for _, item := range value.AsList(c.Get("plugins")) {
		name, options := split(item)
		if match := contentPlugin.FindStringSubmatch(name); match != nil {
			m.addPlugin(r, match[1], options)
		}
	}
	added := m.sources
	m.sources = nil
	for _, kind := range []string{docs, blog, pages} {
		options := generator.TableOf(preset).Get(kind)
		if script.IsComputed(preset) {
			options = preset
		}
		isReplaced := slices.ContainsFunc(added, func(s *source) bool { return s.kind == kind && s.options.Get("id") == nil })
		if options != false && !isReplaced {
			m.addPlugin(r, kind, options)
		}
	}
	m.sources = append(m.sources, added...)
	return m
}

// split reads an item of presets or plugins: a name, or a name with its options.
func split(item any) (name string, options any) {
	parts := slices.Concat(value.AsList(item), []any{nil, nil})
	return generator.TextOf(parts[0]), parts[1]
}

func (m *model) addPlugin(r *generator.Repository, kind string, options any) {
	s := source{kind: kind, options: generator.TableOf(options), translated: "docusaurus-plugin-content-" + kind}
	usualDir, usualRoute := kind, kind
	if kind == pages {
		usualDir, usualRoute = "src/pages", "/"
	}
	s.dir, s.route = path.Join(m.root, cmp.Or(s.options.Text("path"), usualDir)), usualRoute
	if route, isSet := s.options.Get("routeBasePath").(string); isSet {
		s.route = route
	}
	s.computed = cmp.Or(s.options.Computed("routeBasePath", "path"), m.settings.Computed("trailingSlash"))
	if script.IsComputed(options) {
		s.computed = kind
	}
	parser, isCode := m.settings.Table("markdown").Get("parseFrontMatter").(*script.Computed)
	if isCode && strings.Contains(parser.Source, "slug") {
		s.computed = "parseFrontMatter"
	}
	id, idPrefix := s.options.Text("id"), ""
	s.name = kind
	if id != "" && id != "default" {
		s.name, s.translated, idPrefix = path.Base(s.dir), s.translated+"-"+id, id+"_"
	}
	if kind != docs {
		m.sources = append(m.sources, &s)
		return
	}
	s.computed = cmp.Or(s.computed, s.options.Computed("numberPrefixParser", "lastVersion", "versions"))
	released := generator.TextsOf(r.Script(r.First(m.root, idPrefix+"versions.json")).Export("default"))
	m.addVersions(s, idPrefix, released)
}

func (m *model) addVersions(plugin source, idPrefix string, released []string) {
	options := plugin.options
	only := options.Names("onlyIncludeVersions")
	isLeftOut := func(version string) bool {
		if version == current {
			return options.Get("includeCurrentVersion") == false || only != nil && !slices.Contains(only, version)
		}
		return options.Get("disableVersioning") == true || only != nil && !slices.Contains(only, version)
	}
	built := slices.DeleteFunc(slices.Clone(released), isLeftOut)
	last := cmp.Or(options.Text("lastVersion"), append(built, current)[0])
	for _, version := range append([]string{current}, released...) {
		s, part := plugin, version
		s.version, s.isLeftOut = version, isLeftOut(version)
		if version == current {
			part, s.translated = "next", path.Join(s.translated, current)
		} else {
			s.dir = path.Join(m.root, idPrefix+"versioned_docs", "version-"+version)
			s.name, s.translated = s.name+" "+version, path.Join(s.translated, "version-"+version)
		}
		if version == last {
			part = ""
		}
		if own, isSet := options.Table("versions", version).Get("path").(string); isSet {
			part = own
		}
		s.route = path.Join(s.route, part)
		m.sources = append(m.sources, &s)
	}
}
