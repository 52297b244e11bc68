package eleventy

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
)

// guard fails a build that has copied one of Galley's files, other than what is signed for the public.
const guard = `.on("eleventy.passthrough", ({ map }) => { if (Object.values(map).some((file) => ` + guardedFiles +
	`.test(file))) throw new Error("A passthrough would publish the drafts in ` + config.Dir + `"); });`

const guardedFiles = `/\` + config.Dir + `\b(?!.published.(?!pending))/`

var (
	// writtenOut is what follows the method's name in a call whose sources are all strings.
	writtenOut = regexp.MustCompile(`^\(\s*(` + jsString + `|\{(?:\s*(?:\w+|` + jsString + `)\s*:\s*(?:\w+|` + jsString + `)\s*,?)*\s*\})\s*[,)]`)
	ownImport  = regexp.MustCompile(`\b(?:from|require\s*\(|import\s*\()\s*["'](\.[^"'\n]+)["']`)
	// opening is the head of the settings function, with its parameter's name.
	opening = regexp.MustCompile(`(?m)^(?:export default|module\.exports\s*=)\s*(?:async\s*)?(?:function\b\s*\w*\s*)?` +
		`\(?\s*([\w$]+)\s*\)?\s*(?:=>\s*)?\{[ \t]*(\r?\n)?`)
)

// unguarded returns an exposure if only running the settings would tell what they copy. text is theirs as mended so far.
func unguarded(file, text string, read func(string) string) []generator.Exposure {
	if strings.Contains(text, guardedFiles) || !mayCopy(text) && !importMayCopy(file, read, map[string]bool{file: true}) {
		return nil
	}
	e := generator.Exposure{
		Path: file, Setting: "An addPassthroughCopy that only running it explains", Unsure: true,
		Remedy: "start its function with eleventyConfig" + guard,
	}
	if at := opening.FindStringSubmatchIndex(text); at != nil {
		line := fmt.Sprintf(" %s%s ", text[at[2]:at[3]], guard)
		if at[4] >= 0 {
			line = " " + strings.TrimSuffix(line, " ") + text[at[4]:at[5]]
		}
		e.Remedy, e.Mended = "start its function with "+strings.TrimSpace(line), text[:at[1]]+line+text[at[1]:]
	}
	return []generator.Exposure{e}
}

// mayCopy reports whether a script has a passthrough that could reach Galley's folder, for all that its text says.
func mayCopy(text string) bool {
	return slices.ContainsFunc(strings.Split(lineComment.ReplaceAllString(text, ""), "addPassthroughCopy")[1:], func(rest string) bool {
		call := writtenOut.FindStringSubmatch(rest)
		return call == nil || slices.ContainsFunc(copySource.FindAllStringSubmatch(call[1], -1), func(source []string) bool {
			return mayReach(source[1][1 : len(source[1])-1])
		})
	})
}

// mayReach judges a source with ${placeholders} by the text before the first and after the last.
func mayReach(source string) bool {
	head, _, hasPlaceholder := strings.Cut(source, "${")
	if !hasPlaceholder {
		return reaches(path.Clean(source))
	}
	if folder := path.Dir(head); folder != "." && !reaches(folder) && !reaches(folder+"/**") {
		return false
	}
	tail := strings.TrimSuffix(source[strings.LastIndex(source, "${"):], "/")
	_, tail, _ = strings.Cut(tail, "}")
	return reaches("**/*"+tail) || reaches("**/*"+tail+"/**") || reaches(path.Clean("./"+tail))
}

// importMayCopy is mayCopy for the site's own files that a script imports, at any depth.
func importMayCopy(file string, read func(string) string, seen map[string]bool) bool {
	for _, match := range ownImport.FindAllStringSubmatch(read(file), -1) {
		for _, ending := range []string{"", ".js", ".cjs", "/index.js"} {
			other := path.Join(path.Dir(file), match[1]+ending)
			if seen[other] {
				continue
			}
			seen[other] = true
			if mayCopy(read(other)) || importMayCopy(other, read, seen) {
				return true
			}
		}
	}
	return false
}
