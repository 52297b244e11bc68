package jekyll

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

// usualExcludes are those that Jekyll 3 applies only while the settings name none.
var usualExcludes = []string{"Gemfile", "Gemfile.lock", "node_modules", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/"}

// exposures finds an include that takes in Galley's folder. It beats any
// exclude, but name by name, so an exclude still keeps out what the folder holds.
func exposures(file string, read func(string) string) []generator.Exposure {
	if !slices.Contains(settingsNames, file) {
		return nil
	}
	document, err := codec.Parse(file, read(file))
	if err != nil { // then Jekyll builds nothing
		return nil
	}
	c, inside := generator.Table(document.Fields), config.Dir+"/"
	including := func(name string) int {
		return slices.IndexFunc(c.Names("include"), func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched || strings.HasPrefix(name+"/", pattern)
		})
	}
	at := including(config.Dir)
	if at < 0 || path.Clean(c.Text("source")) != "." {
		return nil
	}
	e := generator.Exposure{Path: file, Setting: "include: " + c.Names("include")[at], Remedy: "name the files to include"}
	excluded := c.Names("exclude")
	isIncluded := func(own string) bool { return including(strings.Split(own, "/")[0]) >= 0 }
	if slices.Contains(c.Names("include"), inside) || slices.ContainsFunc(generator.PrivateFiles, isIncluded) {
		return []generator.Exposure{e}
	}
	missing := []string{inside}
	if including(".git") >= 0 { // which has the drafts too
		missing = append(missing, ".git/")
	}
	missing = slices.DeleteFunc(missing, func(folder string) bool { return slices.Contains(excluded, folder) })
	if len(missing) == 0 {
		return nil
	}
	if c.Get("exclude") == nil {
		excluded = usualExcludes
	}
	var list []any
	for _, name := range slices.Concat(excluded, missing) {
		list = append(list, name)
	}
	if mended, err := document.Apply(codec.Edit{Set: value.Object{{Key: "exclude", Value: list}}}); err == nil {
		e.Remedy, e.Mended = "add "+strings.Join(missing, " and ")+" to exclude", mended.Source()
	}
	return []generator.Exposure{e}
}
