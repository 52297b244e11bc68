// Package jekyll is what Galley knows of Jekyll.
package jekyll

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/generator"
)

// Generator is Jekyll.
var Generator = generator.Generator{
	Name: "jekyll", Title: "Jekyll", Found: found, Resembles: resembles, Exposures: exposures, Open: open,
}

var settingsNames = []string{"_config.yml", "_config.yaml", "_config.toml"}

func found(r *generator.Repository, dir string) bool { return r.First(dir, settingsNames...) != "" }

// resembles looks for posts, since Jekyll needs no settings file.
func resembles(l *generator.Layout) bool {
	return slices.ContainsFunc(l.Markdown.Under(l.Root), func(file string) bool {
		return postsFolder(file) != "" && !generator.IsSample(generator.Relative(l.Root, file))
	})
}

type model struct {
	generator.Defaults
	root, source string
	settings     generator.Table
	zone         *time.Location
	gemfile      string
	// rewriter names a plugin that decides URLs, if the site has one.
	rewriter string
}

var setsURLs = regexp.MustCompile(`\[['"]permalink['"]\]\s*(\|\|)?=[^=]|UrlDrop|def url\b`)

func open(r *generator.Repository, root string) generator.Model {
	c := r.Settings(r.First(root, settingsNames...))
	m := &model{root: root, source: path.Join(root, c.Text("source")), settings: c, zone: generator.Zone(c.Text("timezone"))}
	m.gemfile = r.Text(path.Join(root, "Gemfile"))
	for _, plugin := range []string{"jekyll-polyglot", "jekyll-multiple-languages-plugin"} {
		if m.hasPlugin(plugin) {
			m.rewriter = plugin
		}
	}
	isRuby := func(file string) bool { return path.Ext(file) == ".rb" }
	for _, file := range r.Find(m.folder("plugins_dir", "_plugins")+"/", isRuby) {
		if setsURLs.MatchString(r.Text(file)) {
			m.rewriter = file
		}
	}
	return m
}

func (m *model) folder(key, usual string) string {
	return path.Join(m.source, cmp.Or(m.settings.Text(key), usual))
}

func (m *model) hasPlugin(name string) bool {
	listed := append(m.settings.Names("plugins"), m.settings.Names("gems")...)
	return slices.Contains(listed, name) || strings.Contains(m.gemfile, name)
}

func (m *model) isOn(key string) bool {
	truth, _ := generator.Truth(m.settings.Get(key))
	return truth
}

func (m *model) output() string {
	return path.Join(m.root, cmp.Or(m.settings.Text("destination"), "_site"))
}

func (m *model) Traits() generator.Traits {
	data := m.folder("data_dir", "_data")
	t := generator.Traits{
		Content: []string{m.source}, Static: []string{m.source},
		Files: generator.OwnFiles{
			Settings:   generator.In(m.root, "_config.{yml,yaml,toml}"),
			Navigation: generator.In(data, "{nav,menu}*"),
			Data:       generator.In(data, "**"),
			Redirects:  generator.In(m.source, "_redirects"),
			Templates:  generator.In(m.source, "_layouts/**", "_includes/**", "_sass/**", "**/*.{css,scss,sass,js}"),
		},
		Build: generator.Build{
			Command: []string{"jekyll", "build"}, Output: m.output(),
			Caches: generator.In(m.source, ".jekyll-cache"), Dependencies: generator.In(m.root, "vendor/bundle", ".bundle"),
		},
		Links:       generator.Links{ByPostName: true, NeedBase: true, ByFile: m.hasPlugin("jekyll-relative-links") || m.hasPlugin("github-pages")},
		Bundles:     generator.Bundles{CopiedAlways: true},
		Redirects:   generator.Redirects{Key: "redirect_from"},
		Code:        generator.Code{TemplateTags: true, AnyFrontMatter: true},
		Navigation:  navigation,
		Keys:        keys,
		SpacedTerms: []string{"tags", "categories"},
	}
	if m.gemfile != "" {
		t.Build.Command = append([]string{"bundle", "exec"}, t.Build.Command...)
	}
	t.Origin, t.BasePath = generator.SplitBase(m.settings.Text("url") + path.Join("/", m.settings.Text("baseurl")))
	return t
}

var keys = slices.Concat(
	[]generator.Key{{Name: "permalink", Kind: generator.Text, Pins: true}, {Name: "redirect_from", Kind: generator.List, Pins: true}},
	generator.KeysOf(generator.Text, "title", "description", "excerpt", "layout", "slug", "category"),
	generator.KeysOf(generator.Date, "date"),
	generator.KeysOf(generator.Flag, "published"),
	generator.KeysOf(generator.List, "categories", "tags"),
)

var navigation = []generator.Navigation{
	{
		Files: "_config.{yml,yaml,toml}", Keys: []string{"header_pages", "minima.nav_pages"},
		Links: map[string]generator.Naming{generator.ListItem: generator.ByFile},
	},
	{Files: "_config.{yml,yaml,toml}", Keys: []string{"nav", "navigation", "menu"}, Links: generator.MenuLinks},
	generator.MenusInData("_data"),
}
