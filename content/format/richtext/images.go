package richtext

import (
	"slices"
	"strings"
)

// Images returns the targets of a text's images for which wanted holds. It
// parses the text only if a look at single lines finds one, so it is quick where there are none.
func Images(markdown string, wanted func(target string) bool) (targets []string) {
	hasImage, hasSource := strings.Contains(markdown, "!["), strings.Contains(markdown, "src=")
	if !hasImage && !hasSource {
		return nil
	}
	byReference, likely := false, linkSet{seen: map[Link]bool{}}
	for line := range strings.Lines(markdown) {
		isImage := hasImage && strings.Contains(line, "![")
		if isImage || (hasSource && strings.Contains(line, "src=")) {
			likely.searchSource(line)
		}
		byReference = byReference || (isImage && strings.Count(line, "![") > strings.Count(line, "]("))
	}
	isWanted := func(link Link) bool { return link.Image && wanted(link.Target) }
	if !byReference && !slices.ContainsFunc(likely.links, isWanted) {
		return nil
	}
	for _, link := range Links(markdown) {
		if isWanted(link) {
			targets = append(targets, link.Target)
		}
	}
	return targets
}
