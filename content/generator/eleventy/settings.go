package eleventy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/script"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

type model struct {
	generator.Defaults
	root, input, includes, layouts, data, output string
	settings                                     generator.Table
	// code is the text of the settings file, and dataCode that of the data files which are scripts.
	code, dataCode string
	// ignored are globs from the top of the repository.
	ignored []string
	// local has the data of folders and of single pages, by the path of its file without the extensions.
	local  map[string]generator.Table
	global generator.Table
	// computed names what puts every URL out of reach, and inLayout a layout that sets a permalink.
	computed, inLayout string
}

func open(r *generator.Repository, root string) generator.Model {
	file := r.First(root, settingsNames...)
	module := r.Script(file)
	m := &model{root: root, code: r.Text(file), local: map[string]generator.Table{}}
	m.settings = generator.TableOf(module.Export("config")).Over(generator.Table(module.Settings()))
	m.computed = m.settings.Table("dir").Computed("input")
	folder := func(key, setter, usual string) string {
		for _, arguments := range module.Calls(setter) {
			usual = cmp.Or(generator.TextOf(append(arguments, nil)[0]), usual)
		}
		return cmp.Or(m.settings.Table("dir").Text(key), usual)
	}
	m.input = path.Join(root, folder("input", "setInputDirectory", "."))
	m.output = path.Join(root, folder("output", "setOutputDirectory", "_site"))
	m.data = path.Join(m.input, folder("data", "setDataDirectory", "_data"))
	includes := folder("includes", "setIncludesDirectory", "_includes")
	m.includes, m.layouts = path.Join(m.input, includes), path.Join(m.input, folder("layouts", "setLayoutsDirectory", includes))
	if len(module.Calls("addUrlTransform")) > 0 {
		m.computed = "addUrlTransform"
	}
	for _, dir := range slices.Compact([]string{root, m.input}) {
		for line := range strings.Lines(r.Text(path.Join(dir, ignoreFile))) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' && line[0] != '!' {
				m.ignored = append(m.ignored, path.Join(dir, line))
			}
		}
	}
	m.readData(r, module)
	return m
}

var dataExtensions = []string{".json", ".js", ".mjs", ".cjs"}

func (m *model) readData(r *generator.Repository, settings *script.Module) {
	isLocal := func(file string) bool {
		stem := generator.Stem(file)
		isOfFolder := path.Ext(file) == ".json" && path.Base(stem) == path.Base(path.Dir(file))
		return (isOfFolder || path.Ext(stem) == ".11tydata") && slices.Contains(dataExtensions, path.Ext(file)) &&
			!strings.Contains(file, "node_modules/")
	}
	for _, file := range r.Find(m.input+"/", isLocal) {
		stem := strings.TrimSuffix(generator.Stem(file), ".11tydata")
		m.local[stem] = m.local[stem].Over(generator.TableOf(m.readFile(r, file)))
	}
	for _, arguments := range settings.Calls("addGlobalData") {
		if len(arguments) == 2 {
			m.setGlobal(generator.TextOf(arguments[0]), arguments[1])
		}
	}
	for _, key := range []string{"permalink", "eleventyComputed"} {
		if file := r.First(m.data, generator.WithExtensions([]string{key}, dataExtensions...)...); file != "" {
			m.setGlobal(key, m.readFile(r, file))
		}
	}
	isLayout := func(file string) bool {
		return slices.Contains([]string{".njk", ".liquid", ".html", ".md", ".webc"}, path.Ext(file))
	}
	for _, file := range r.Find(m.layouts+"/", isLayout) {
		matter, _, _ := strings.Cut(r.Text(file), "\n---")
		if strings.HasPrefix(matter, "---") && strings.Contains(matter, "permalink") {
			m.inLayout = file
		}
	}
}

// setGlobal takes a key that may have dots, as eleventyComputed.permalink does.
func (m *model) setGlobal(key string, v any) {
	if outer, inner, isNested := strings.Cut(key, "."); isNested {
		key, v = outer, value.Object{{Key: inner, Value: v}}
	}
	m.global = m.global.Over(generator.Table{{Key: key, Value: v}})
}

func (m *model) readFile(r *generator.Repository, file string) any {
	module := r.Script(file)
	if schema.FileKind(file) != ".json" {
		m.dataCode += r.Text(file)
	}
	if v := module.Export("default"); !script.IsComputed(v) && v != nil {
		return v
	}
	data := module.Settings()
	for _, key := range []string{"permalink", "eleventyComputed", "draft"} {
		if v := module.Export(key); v != nil {
			data = data.With(key, v)
		}
	}
	return data
}
