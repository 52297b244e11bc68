package adopt

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// Exposure is a setting by which a generator would publish Galley's private files.
type Exposure struct {
	Path string `json:"path"`
	// Setting is as the file has it.
	Setting string `json:"setting"`
	// Remedy completes "To keep them out, ...".
	Remedy string `json:"remedy"`
	// Mended is the file with this remedy and those before it; "" if only a person can make it.
	Mended string `json:"-"`
}

func (e Exposure) String() string {
	return fmt.Sprintf("%s would publish the drafts, trash or documents in %s. To keep them out, %s.", e.Setting, config.Dir, e.Remedy)
}

// Exposures looks for them in one file of the repository. It reads only a generator's settings at the top.
func Exposures(file string, read func(path string) string) []Exposure {
	switch {
	case slices.Contains(eleventyConfigs, file):
		return passthroughs(file, read(file))
	case slices.Contains(jekyllConfigs, file):
		return jekyllIncludes(file, read(file))
	}
	return nil
}

var (
	// passthrough captures the first argument: a string, or an object with sources for keys.
	passthrough = regexp.MustCompile(`addPassthroughCopy\(\s*(` + jsString + `|\{(?:` + jsString + `|[^}"'])*)`)
	copySource  = regexp.MustCompile(`(?:^|[{,]\s*)(` + jsString + `)`)
)

const jsString = `"[^"\n]*"|'[^'\n]*'|` + "`[^`\n]*`"

// otherFolders takes the place of a leading **/. Git's own folder has the drafts
// too. The rest stays outside the braces, since Eleventy misreads nested ones.
const otherFolders = "{,!(" + config.Dir + "|.git)/**/}"

// passthroughs finds Eleventy's, whose globs match dot folders and obey no ignore file.
func passthroughs(file, text string) (found []Exposure) {
	for _, call := range passthrough.FindAllStringSubmatch(lineComment.ReplaceAllString(text, ""), -1) {
		written := call[0]
		for _, source := range copySource.FindAllStringSubmatch(call[1], -1) {
			literal := source[1]
			quote, glob := literal[:1], path.Clean(literal[1:len(literal)-1])
			if !slices.ContainsFunc(privateFiles, func(own string) bool { return copies(glob, path.Join(config.Dir, own)) }) {
				continue
			}
			e := Exposure{Path: file, Setting: "addPassthroughCopy(" + literal + ")", Remedy: "name the folders to copy"}
			if glob == "." || glob == "**" {
				glob = "**/*"
			}
			if rest, anyDepth := strings.CutPrefix(glob, "**/"); anyDepth && !strings.Contains(rest, "/") && !strings.Contains(rest, "**") {
				narrowed := quote + otherFolders + rest + quote
				rewritten := strings.Replace(written, literal, narrowed, 1)
				text, written = strings.ReplaceAll(text, written, rewritten), rewritten
				e.Remedy, e.Mended = "write "+narrowed, text
			}
			found = append(found, e)
		}
	}
	return found
}

// copies reports whether a glob matches a file, or names a folder that has it.
func copies(glob, file string) bool {
	return within(glob, file) || doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(file))
}

// jekyllExcludes are those that Jekyll 3 applies only while the settings name none.
var jekyllExcludes = []string{"Gemfile", "Gemfile.lock", "node_modules", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/"}

// jekyllIncludes finds an include that takes in Galley's folder. It beats any
// exclude, but name by name, so an exclude still keeps out what the folder holds.
func jekyllIncludes(file, text string) []Exposure {
	document, err := codec.Parse(file, text)
	if err != nil { // then Jekyll builds nothing
		return nil
	}
	c, inside := settings(document.Fields), config.Dir+"/"
	including := func(name string) int {
		return slices.IndexFunc(c.names("include"), func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched || strings.HasPrefix(name+"/", pattern)
		})
	}
	at := including(config.Dir)
	if at < 0 || path.Clean(c.text("source")) != "." {
		return nil
	}
	e := Exposure{Path: file, Setting: "include: " + c.names("include")[at], Remedy: "name the files to include"}
	excluded := c.names("exclude")
	if slices.Contains(c.names("include"), inside) || slices.ContainsFunc(privateFiles, func(own string) bool { return including(strings.Split(own, "/")[0]) >= 0 }) {
		return []Exposure{e}
	}
	missing := []string{inside}
	if including(".git") >= 0 { // which has the drafts too
		missing = append(missing, ".git/")
	}
	missing = slices.DeleteFunc(missing, func(folder string) bool { return slices.Contains(excluded, folder) })
	if len(missing) == 0 {
		return nil
	}
	if c.get("exclude") == nil {
		excluded = jekyllExcludes
	}
	var list []any
	for _, name := range slices.Concat(excluded, missing) {
		list = append(list, name)
	}
	if mended, err := document.Apply(codec.Edit{Set: value.Object{{Key: "exclude", Value: list}}}); err == nil {
		e.Remedy, e.Mended = "add "+strings.Join(missing, " and ")+" to exclude", mended.Source()
	}
	return []Exposure{e}
}
