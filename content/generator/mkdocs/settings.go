package mkdocs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

type model struct {
	generator.Defaults
	root, docs string
	// files hold the settings: the first inherits from the second, and so on.
	files    []string
	settings generator.Table

	// plugins and extensions have the options of each by its name, which may come twice.
	plugins, extensions value.Object
	excluded, drafts    gitignore.Matcher
	notInNav            gitignore.Matcher
	blogs               []blog
	// anchor makes a heading's id. It is nil if the site has a rule of its own.
	anchor slugger

	// The locales are those of the plugin mkdocs-static-i18n.
	locales          []string
	defaultLocale    string
	hasLocaleFolders bool
}

// pythonFunction returns the function that an option of a plugin or extension
// names, or "" if it is not set. It reads the text, since the codec keeps no tags.
func pythonFunction(text string, owner value.Member, key string) string {
	if generator.TableOf(owner.Value).Get(key) == nil {
		return ""
	}
	tag := regexp.MustCompile(`(?s)\b` + owner.Key + `:.*?\b` + key + `:\s*(?:!!python/(?:name|object/apply):)?([\w.]*)`)
	if match := tag.FindStringSubmatch(text); match != nil && match[1] != "" {
		return match[1]
	}
	return "unknown"
}

func open(r *generator.Repository, root string) generator.Model {
	m := &model{root: root}
	text := ""
	for file := r.First(root, settingsNames...); file != "" && !slices.Contains(m.files, file); {
		own := r.Settings(file)
		m.files, m.settings = append(m.files, file), m.settings.Over(own)
		text += r.Text(file) + "\n"
		file = r.First(path.Dir(file), own.Names("INHERIT")...)
	}
	c := m.settings
	m.docs = path.Join(root, cmp.Or(c.Text("docs_dir"), "docs"))
	m.plugins, m.extensions = listed(c.Get("plugins")), listed(c.Get("markdown_extensions"))
	m.excluded = gitignore.NewMatcher(generator.IgnorePatterns(".*\n/templates/\n"+c.Text("exclude_docs"), nil))
	m.drafts = gitignore.NewMatcher(generator.IgnorePatterns(c.Text("draft_docs"), nil))
	m.notInNav = gitignore.NewMatcher(generator.IgnorePatterns(c.Text("not_in_nav"), nil))
	toc := generator.TableOf(m.extensions.At("toc"))
	function := cmp.Or(pythonFunction(text, value.Member{Key: "toc", Value: value.Object(toc)}, "slugify"), usualSlugger)
	m.anchor = sluggerOf(function, toc.Table("slugify", "kwds"), cmp.Or(toc.Text("separator"), "-"))
	for _, plugin := range m.plugins {
		if plugin.Key == "blog" {
			m.blogs = append(m.blogs, readBlog(plugin, text))
		}
	}
	i18n := generator.TableOf(m.plugins.At("i18n"))
	m.hasLocaleFolders = i18n.Text("docs_structure") == "folder"
	for _, language := range i18n.Tables("languages") {
		m.locales = append(m.locales, language.Text("locale"))
		if language.Get("default") == true {
			m.defaultLocale = language.Text("locale")
		}
	}
	return m
}

// listed reads plugins or extensions, from a list or a table, without those that are turned off.
func listed(v any) (all value.Object) {
	add := func(name string, options any) {
		name = strings.TrimPrefix(strings.TrimPrefix(name, "material/"), "markdown.extensions.")
		if isOn, isSet := generator.Truth(generator.TableOf(options).Get("enabled")); isOn || !isSet {
			all = append(all, value.Member{Key: name, Value: options})
		}
	}
	for _, item := range value.AsList(v) {
		if name, isName := item.(string); isName {
			add(name, nil)
		}
		for _, member := range generator.TableOf(item) {
			add(member.Key, member.Value)
		}
	}
	return all
}

func (m *model) hasPlugin(name string) bool    { return m.plugins.Has(name) }
func (m *model) hasExtension(name string) bool { return m.extensions.Has(name) }
