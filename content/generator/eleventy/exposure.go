package eleventy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
)

var (
	lineComment = regexp.MustCompile(`(?m)^\s*//.*$`)
	// passthrough captures the first argument: a string, or an object with sources for keys.
	passthrough = regexp.MustCompile(`addPassthroughCopy\(\s*(` + jsString + `|\{(?:` + jsString + `|[^}"'])*)`)
	copySource  = regexp.MustCompile(`(?:^|[{,]\s*)(` + jsString + `)`)
)

const jsString = `"[^"\n]*"|'[^'\n]*'|` + "`[^`\n]*`"

// otherFolders takes the place of a leading **/. Git's own folder has the drafts
// too. The rest stays outside the braces, since Eleventy misreads nested ones.
const otherFolders = "{,!(" + config.Dir + "|.git)/**/}"

// exposures finds passthrough copies, whose globs match dot folders and obey no ignore file.
func exposures(file string, read func(string) string) (found []generator.Exposure) {
	if !slices.Contains(settingsNames, file) {
		return nil
	}
	text := read(file)
	for _, call := range passthrough.FindAllStringSubmatch(lineComment.ReplaceAllString(text, ""), -1) {
		written := call[0]
		for _, source := range copySource.FindAllStringSubmatch(call[1], -1) {
			literal := source[1]
			quote, glob := literal[:1], path.Clean(literal[1:len(literal)-1])
			if strings.Contains(glob, "${") || !reaches(glob) {
				continue
			}
			e := generator.Exposure{Path: file, Setting: "addPassthroughCopy(" + literal + ")", Remedy: "name the folders to copy"}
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
	if slices.ContainsFunc(found, func(e generator.Exposure) bool { return e.Mended == "" }) {
		return found
	}
	return append(found, unguarded(file, text, read)...)
}

// reaches reports whether a glob takes in any of Galley's private files.
func reaches(glob string) bool {
	return slices.ContainsFunc(generator.PrivateFiles, func(own string) bool { return copies(glob, path.Join(config.Dir, own)) })
}

// copies reports whether a glob matches a file, or names a folder that has it.
func copies(glob, file string) bool {
	return generator.Within(glob, file) || doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(file))
}
