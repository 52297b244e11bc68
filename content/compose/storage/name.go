// Package storage keeps buckets of objects as folders of the repository.
package storage

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema"
)

// placeholder is the file that keeps an empty directory in Git. No object's name is escaped to it.
const placeholder = "%keep"

// escapeLevel returns a file name that every system can hold and that means
// nothing to Git or CI. Most names are their own.
func escapeLevel(level string) string {
	var escaped strings.Builder
	for i, r := range level {
		atEnd := i == len(level)-1 && (r == '.' || r == ' ')
		if atEnd || strings.ContainsRune(`%<>:"\|?*`, r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector) {
			escaped.WriteString(percent(string(r)))
		} else {
			escaped.WriteRune(r)
		}
	}
	name := escaped.String()
	if name != "" && schema.CheckFolder(name) != nil { // a dot file, a device or a short name: all start in ASCII
		return percent(name[:1]) + name[1:]
	}
	return name
}

func percent(text string) (escaped string) {
	for _, b := range []byte(text) {
		escaped += fmt.Sprintf("%%%02X", b)
	}
	return escaped
}

// unescapeLevel undoes escapeLevel. A file that a person has named otherwise, such as 100%.txt, goes by that name.
func unescapeLevel(name string) string {
	if !strings.Contains(name, "%") {
		return name
	}
	if level, err := url.PathUnescape(name); err == nil && escapeLevel(level) == name && isName(level) {
		return level
	}
	return name
}

func mapLevels(name string, convert func(string) string) string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = convert(level)
	}
	return strings.Join(levels, "/")
}

func isName(name string) bool {
	for level := range strings.SplitSeq(name, "/") {
		if level == "" || level == "." || level == ".." || strings.ContainsRune(level, 0) {
			return false
		}
	}
	return true
}

func checkName(name string) error {
	if !isName(name) {
		return fault.New(fault.InvalidObjectName, `%.200q. An object's name is levels joined by "/", none of them empty, "." or "..", with no U+0000.`, name)
	}
	return nil
}

// checkDirectory takes the root too.
func checkDirectory(directory string) error {
	if name, closed := strings.CutSuffix(directory, "/"); directory != "" && (!closed || !isName(name)) {
		return fault.New(fault.InvalidObjectName, `%.200q. A directory's path is "" or a name followed by "/", as in "photos/".`, directory)
	}
	return nil
}
