package svg

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	cssEscape = regexp.MustCompile(`(?s)\\(?:([0-9a-fA-F]{1,6})(?:\r\n|\s)?|(.))`)
	cssURL    = regexp.MustCompile(`(?i)\burl\(\s*["']?([^"')]*)`)
	// cssLoader matches what takes an address as a plain string.
	cssLoader = regexp.MustCompile(`(?i)@import|\b(?:image-set|image|src|expression)\(`)
)

// checkStyle returns what CSS would load from outside, or "". It looks into comments and strings too.
func checkStyle(css string) string {
	if !strings.ContainsAny(css, "(@") {
		return ""
	}
	css = cssEscape.ReplaceAllStringFunc(css, unescape)
	if loader := cssLoader.FindString(css); loader != "" {
		return fmt.Sprintf("an outside reference by %s in a style", strings.TrimSuffix(loader, "("))
	}
	for _, url := range cssURL.FindAllStringSubmatch(css, -1) {
		if found := checkReference(url[1]); found != "" {
			return found
		}
	}
	return ""
}

func unescape(escape string) string {
	code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32)
	if err != nil {
		return escape[1:]
	}
	return string(rune(code))
}
